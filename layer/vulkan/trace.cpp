#include "layer/vulkan/trace.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <nlohmann/json.hpp>

#include "layer/base/settings.hpp"

namespace scoria::vulkan {
namespace {

using Json = nlohmann::json;

/// Linux gives no thread an id this large.
constexpr TraceTrack firstTrack = 1 << 23;

/// One write, so that lines of different threads and processes do not mix.
void append(int file, std::string_view text) {
  static std::atomic_flag complained;
  if (write(file, text.data(), text.size()) < 0 && !complained.test_and_set()) {
    std::fprintf(stderr, "scoria: the trace is incomplete: %s\n", std::strerror(errno));
  }
}

void appendEvent(int file, Json event) {
  event["pid"] = getpid();
  append(file, event.dump(-1, ' ', false, Json::error_handler_t::replace) + ",\n");
}

Json naming(const char* what, std::string_view name) {
  return {{"ph", "M"}, {"name", what}, {"args", {{"name", name}}}};
}

double microseconds(uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1000; }

}  // namespace

int openTrace() {
  const std::string& path = settings().traceFile;
  if (path.empty()) return -1;
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file < 0) {
    std::fprintf(stderr, "scoria: cannot write the trace to %s: %s\n", path.c_str(), std::strerror(errno));
    return -1;
  }
  // The format lets the array stay open.
  flock(file, LOCK_EX);
  if (lseek(file, 0, SEEK_END) <= 0) append(file, "[\n");
  flock(file, LOCK_UN);
  appendEvent(file, naming("process_name", program_invocation_short_name));
  return file;
}

TraceTrack addTraceTrack(std::string_view kind, std::string_view device) {
  if (!tracing()) return 0;
  static std::atomic<uint32_t> count = 0;
  const uint32_t number = ++count;
  Json event =
      naming("thread_name", std::string(kind) + " " + std::to_string(number) + " on " + std::string(device));
  event["tid"] = firstTrack + number;
  appendEvent(traceFile(), std::move(event));
  return firstTrack + number;
}

void trace(const TraceEvent& event) noexcept try {
  Json json = {{"ph", "X"},
               {"cat", event.category},
               {"name", event.name},
               {"tid", event.track != 0 ? event.track : static_cast<uint32_t>(gettid())},
               {"ts", microseconds(event.time.start)},
               {"dur", microseconds(event.time.end - event.time.start)}};
  if (event.bytes != 0) json["args"]["bytes"] = event.bytes;
  appendEvent(traceFile(), std::move(json));
} catch (const std::bad_alloc&) {
}

void TraceSpan::end() const noexcept try {
  const Interval time{start_, now()};
  trace({category_, std::string(action_).append(subject_.empty() ? "" : " ").append(subject_), time});
} catch (const std::bad_alloc&) {
}

}  // namespace scoria::vulkan
