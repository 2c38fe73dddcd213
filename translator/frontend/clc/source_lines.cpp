#include "translator/frontend/clc/source_lines.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instruction.h>
#include <llvm/Support/Regex.h>

namespace scoria::clc {
namespace {

/// Well within the words that one instruction can have.
constexpr size_t longestString = 1 << 17;

/// Nothing if a directive renumbers the lines.
llvm::StringRef textOf(const llvm::DIFile& file) {
  const llvm::StringRef text = file.getSource().value_or("").split('\0').first;
  return llvm::Regex("^[ \t]*#[ \t]*(line|[0-9])", llvm::Regex::Newline).match(text) ? "" : text;
}

}  // namespace

void SourceLines::mark(const llvm::Instruction& instruction, Section& code) {
  const llvm::DILocation* location = instruction.getDebugLoc();
  if (location == nullptr || location->getLine() == 0) return code.add(spv::OpNoLine);
  Id& file = files_[location->getFile()];
  if (file == 0) file = declare(*location->getFile());
  code.add(spv::OpLine, {file, location->getLine(), location->getColumn()});
}

Id SourceLines::declare(const llvm::DIFile& file) {
  const Id id = spirv_.newId();
  llvm::StringRef name = file.getFilename();
  name.consume_front("./");
  spirv_.strings.add(spv::OpString, withString({id}, name));
  const llvm::StringRef text = textOf(file);
  for (size_t at = 0; at < text.size(); at += longestString) {
    const Words head = at == 0 ? Words{spv::SourceLanguageOpenCL_C, 0, id} : Words{};
    spirv_.strings.add(at == 0 ? spv::OpSource : spv::OpSourceContinued,
                       withString(head, text.substr(at, longestString)));
  }
  return id;
}

}  // namespace scoria::clc
