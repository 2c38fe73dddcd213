#include "layer/core/fault_report.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_set>

#include "layer/base/settings.hpp"

namespace scoria::core {
namespace {

using translator::CheckedAccess;
using translator::FaultRecord;

constexpr size_t mostReports = 100;
/// An address that is further than this from every argument is not likely to be meant for one.
constexpr uint64_t nearBytes = 1 << 16;

/// Names and lines are the program's, and must neither break a line nor steer a terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, ' ');
  return text;
}

std::string demangled(const std::string& name) {
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

std::string inBytes(uint64_t count) { return std::to_string(count) + (count == 1 ? " byte" : " bytes"); }

std::string headline(const translator::KernelInfo& kernel, const CheckedAccess& access) {
  constexpr const char* kinds[] = {"read", "write", "atomic"};
  const translator::SourceLocation& where = access.location;
  std::string text = where.line != 0 ? where.file + ":" + std::to_string(where.line) + ": " : "";
  text += std::string("out-of-bounds ") + kinds[static_cast<size_t>(access.kind)] + " in kernel '" +
          kernel.name + "'";
  const bool isNamed = where.function.find_first_not_of("0123456789") != std::string::npos;
  // Clang moves a kernel's body into a function of such a name.
  const bool isKernel =
      where.function == kernel.name || where.function == "__clang_ocl_kern_imp_" + kernel.name;
  if (isNamed && !isKernel) text += ", function '" + demangled(where.function) + "'";
  return printable(text);
}

std::string placeIn(const std::string& object, int64_t offset, uint64_t size) {
  return "offset " + std::to_string(offset) + " of " + object + ", which " +
         (size == 0 ? "is null or points into no buffer" : "has " + inBytes(size));
}

std::string untracedPlace(const CheckedLaunch& launch, uint64_t address) {
  char digits[16];
  const std::string text = "address 0x" +
                           std::string(digits, std::to_chars(digits, std::end(digits), address, 16).ptr) +
                           ", outside every buffer and variable";
  const auto distance = [&](const translator::ValidRange& range) {
    if (range.size == 0) return nearBytes;
    return address < range.address ? range.address - address
                                   : address - std::min(address, range.address + range.size);
  };
  const auto nearest = std::ranges::min_element(launch.arguments, {}, distance);
  if (nearest == launch.arguments.end() || distance(*nearest) >= nearBytes) return text;
  const size_t index = nearest - launch.arguments.begin();
  return text + "; that is " +
         placeIn(launch.reflection.checkedObjects.at(translator::firstArgumentObject + index),
                 static_cast<int64_t>(address - nearest->address), nearest->size);
}

std::string placeOf(const CheckedLaunch& launch, const FaultRecord& record) {
  if (record.object == translator::untracedObject) return untracedPlace(launch, record.offset);
  if (record.object == translator::noObject) return "a pointer that is null or was never set";
  return placeIn(launch.reflection.checkedObjects.at(record.object), record.offset, record.objectSize);
}

std::string details(const CheckedLaunch& launch, const CheckedAccess& access, const FaultRecord& record) {
  std::string text = access.location.text.empty() ? "" : "    " + printable(access.location.text) + "\n";
  text += "  " + inBytes(record.bytes) + " at " + printable(placeOf(launch, record)) + "\n  by work-item (";
  for (const uint64_t& id : record.workItem)
    text += std::to_string(id) + (&id == &record.workItem[2] ? ")" : ", ");
  if (record.count == 1) return text + "\n";
  const bool isExact = record.count < translator::mostCountedFaults;
  return text + ", one of " + (isExact ? "" : "at least ") +
         std::to_string(std::min(record.count, translator::mostCountedFaults)) +
         " such accesses in this launch\n";
}

/// What this process has said. Never destroyed, since launches may finish while it exits.
class Reporter {
 public:
  static Reporter& instance() {
    static Reporter& reporter = *new Reporter;
    return reporter;
  }

  void report(const CheckedLaunch& launch) {
    const std::lock_guard lock(mutex_);
    if (kernels_.insert(launch.kernel.name).second) note("kernel " + printable(launch.kernel.name));
    for (size_t i = 0; i < launch.records.size() && faults_.size() < mostReports; ++i) {
      const FaultRecord& record = launch.records[i];
      if (record.count == 0) continue;
      const CheckedAccess& access = launch.reflection.checkedAccesses[i];
      const std::string first = headline(launch.kernel, access);
      if (!faults_.insert(first + access.location.text + launch.reflection.checkedObjects.at(record.object))
               .second)
        continue;
      std::fputs(("scoria: " + first + "\n" + details(launch, access, record)).c_str(), stderr);
      note("fault " + first);
      if (faults_.size() == mostReports) std::fputs("scoria: further faults are not reported\n", stderr);
    }
  }

 private:
  static void note(const std::string& line) {
    const std::string& path = settings().checkFile;
    if (path.empty()) return;
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "ae"), std::fclose);
    if (!file || std::fputs((line + "\n").c_str(), file.get()) < 0 || std::fflush(file.get()) != 0)
      std::fprintf(stderr, "scoria: cannot write to %s\n", path.c_str());
  }

  std::mutex mutex_;
  std::unordered_set<std::string> kernels_;
  std::unordered_set<std::string> faults_;
};

}  // namespace

void reportFaults(const CheckedLaunch& launch) { Reporter::instance().report(launch); }

}  // namespace scoria::core
