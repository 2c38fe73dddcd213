#pragma once

// The timeline that SCORIA_TRACE asks for, in Chrome's trace format. Each event is appended as it ends, so
// any number of processes may share the file, and one that crashes loses only what was unfinished.

#include <cstdint>
#include <string>
#include <string_view>

#include "layer/vulkan/clock.hpp"

namespace scoria::vulkan {

/// The open trace file, or -1. Call it once.
int openTrace();

inline int traceFile() {
  static const int file = openTrace();
  return file;
}

inline bool tracing() { return traceFile() >= 0; }

/// A row of the timeline that is no thread's.
using TraceTrack = uint32_t;

/// Zero when not tracing.
TraceTrack addTraceTrack(std::string_view kind, std::string_view device);

struct TraceEvent {
  const char* category;
  std::string name;
  Interval time;
  TraceTrack track = 0;  ///< Zero is the calling thread's.
  uint64_t bytes = 0;
};

/// Only when tracing. An event that cannot be written is dropped.
void trace(const TraceEvent& event) noexcept;

/// Traces its own lifetime, on this thread. It is named "`action` `subject`".
class TraceSpan {
 public:
  TraceSpan(const char* category, std::string_view action, std::string_view subject = {})
      : category_(category), action_(action), subject_(subject), start_(tracing() ? now() : 0) {}
  ~TraceSpan() {
    if (start_ != 0) end();
  }
  TraceSpan(const TraceSpan&) = delete;
  TraceSpan& operator=(const TraceSpan&) = delete;

 private:
  void end() const noexcept;

  const char* const category_;
  const std::string_view action_;
  const std::string_view subject_;
  const uint64_t start_;
};

}  // namespace scoria::vulkan
