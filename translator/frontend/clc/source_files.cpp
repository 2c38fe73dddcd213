#include "translator/frontend/clc/source_files.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include "translator/frontend/limits.hpp"

namespace scoria::clc {
namespace {

using frontend::Dependency;
namespace vfs = llvm::vfs;

#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr char baseHeader[] = {
#embed SCORIA_OPENCL_BASE_HEADER suffix(, 0)
};

/// Under OpenCL C 2.0, and the C++ that is based on it, clang declares sub-groups only with cl_khr_subgroups.
/// That language always has the scope of all devices, which is the device's without fine-grained sharing.
constexpr char prelude[] = R"(#pragma clang system_header
#if __OPENCL_C_VERSION__ == 200 || __OPENCL_CPP_VERSION__ == 100
#define __opencl_c_atomic_scope_all_devices 1
#ifdef cl_khr_subgroup_shuffle
#define __opencl_c_subgroups 1
#endif
#endif
#include "opencl-c-base.h"
)";

/// A file as it was when its hash was taken.
class Snapshot : public vfs::File {
 public:
  Snapshot(vfs::Status status, const llvm::MemoryBuffer& bytes) : status_(std::move(status)), bytes_(bytes) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine&, int64_t, bool,
                                                               bool) override {
    return llvm::MemoryBuffer::getMemBuffer(bytes_.getMemBufferRef());
  }
  std::error_code close() override { return {}; }

 private:
  vfs::Status status_;
  const llvm::MemoryBuffer& bytes_;
};

/// Looks at each path once, and records what it saw.
class RecordingDisk : public vfs::ProxyFileSystem {
 public:
  explicit RecordingDisk(std::vector<Dependency>& dependencies)
      : ProxyFileSystem(vfs::createPhysicalFileSystem()), dependencies_(dependencies) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override { return look(path.str()).status; }
  bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    const Entry& entry = look(path.str());
    if (!entry.status) return entry.status.getError();
    if (!entry.bytes) return std::make_error_code(std::errc::is_a_directory);
    return std::unique_ptr<vfs::File>(std::make_unique<Snapshot>(*entry.status, *entry.bytes));
  }

 private:
  struct Entry {
    llvm::ErrorOr<vfs::Status> status;
    std::unique_ptr<llvm::MemoryBuffer> bytes;
  };

  /// Devices and pipes are refused: reading one might never end.
  Entry read(const std::string& path) {
    llvm::ErrorOr<vfs::Status> status = getUnderlyingFS().status(path);
    if (!status || status->isDirectory()) return {status};
    if (!status->isRegularFile()) return {std::make_error_code(std::errc::not_supported)};
    if (status->getSize() > frontend::maxSourceBytes)
      return {std::make_error_code(std::errc::file_too_large)};
    auto bytes = getUnderlyingFS().getBufferForFile(path, -1, true, /*IsVolatile=*/true);
    if (!bytes) return {bytes.getError()};
    return {vfs::Status::copyWithNewSize(*status, (*bytes)->getBufferSize()), std::move(*bytes)};
  }

  const Entry& look(const std::string& path) {
    if (const auto found = entries_.find(path); found != entries_.end()) return found->second;
    const Entry& entry = entries_.try_emplace(path, read(path)).first->second;
    if (entry.bytes) {
      dependencies_.push_back(
          {path, Dependency::Kind::File, frontend::hashContent(entry.bytes->getBuffer())});
    } else {
      dependencies_.push_back({path, entry.status ? Dependency::Kind::Directory : Dependency::Kind::Missing});
    }
    return entry;
  }

  std::vector<Dependency>& dependencies_;
  llvm::StringMap<Entry> entries_;
};

}  // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> sourceFiles(const frontend::Job& job,
                                                      std::vector<Dependency>& dependencies) {
  auto files = llvm::makeIntrusiveRefCnt<vfs::OverlayFileSystem>(new RecordingDisk(dependencies));
  auto memory = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  files->pushOverlay(memory);
  const std::string builtInFolder = llvm::sys::path::parent_path(preludePath).str();
  if (job.directory.empty() || files->setCurrentWorkingDirectory(job.directory)) {
    memory->setCurrentWorkingDirectory(builtInFolder);
  }
  const auto add = [&](const std::string& path, llvm::StringRef text) {
    memory->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(text, path));
  };
  add(preludePath, prelude);
  add(builtInFolder + "/opencl-c-base.h", {baseHeader, sizeof baseHeader - 1});
  add(job.request.path, llvm::StringRef(job.request.source).rtrim('\0'));
  for (const frontend::Header& header : job.request.headers) add(header.name, header.text);
  return files;
}

}  // namespace scoria::clc
