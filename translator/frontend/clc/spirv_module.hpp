#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Allocator.h>

#include <set>
#include <spirv/unified1/spirv.hpp>
#include <vector>

namespace scoria::clc {

using Id = uint32_t;
using Words = llvm::SmallVector<uint32_t, 8>;

/// `words` and then a string.
Words withString(Words words, llvm::StringRef text);

/// A run of encoded instructions.
class Section {
 public:
  /// The operands may come in two parts. Throws Error when there are more than an instruction can have.
  void add(spv::Op op, llvm::ArrayRef<uint32_t> first = {}, llvm::ArrayRef<uint32_t> rest = {});
  void append(const Section& other) { words_.insert(words_.end(), other.words_.begin(), other.words_.end()); }
  std::vector<uint32_t> release() { return std::move(words_); }

 private:
  std::vector<uint32_t> words_;
};

/// The sections of an OpenCL module, and its ids. It knows nothing of LLVM's IR.
class SpirvModule {
 public:
  Id newId() { return bound_++; }
  Id openClStd() const { return openClStd_; }

  /// Declares the capability, and the extension that it needs.
  void require(spv::Capability capability) { capabilities_.insert(capability); }
  void requireExtension(llvm::StringRef name) { extensions_.insert(name); }

  /// A type (when `type` is 0) or a constant, declared once however often it is asked for.
  Id intern(spv::Op op, Id type, llvm::ArrayRef<uint32_t> operands = {});

  void decorate(Id target, spv::Decoration decoration, llvm::ArrayRef<uint32_t> operands = {}) {
    decorations_.add(spv::OpDecorate, {target, decoration}, operands);
  }

  std::vector<uint32_t> finish();

  Section entryPoints;
  Section executionModes;
  Section strings;
  Section names;
  Section globals;
  Section functions;

 private:
  Id bound_ = 1;
  Id openClStd_ = newId();
  std::set<spv::Capability> capabilities_ = {spv::CapabilityAddresses, spv::CapabilityLinkage,
                                             spv::CapabilityKernel};
  std::set<llvm::StringRef> extensions_;
  Section decorations_;
  llvm::BumpPtrAllocator keys_;
  llvm::DenseMap<llvm::ArrayRef<uint32_t>, Id> interned_;
};

}  // namespace scoria::clc
