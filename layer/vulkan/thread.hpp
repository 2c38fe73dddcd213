#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <thread>

#include "layer/base/log.hpp"

namespace scoria::vulkan {

/// For work with no caller to tell: a failure goes to the log, and does not end the process.
void runLogged(const auto& body) {
  try {
    body();
  } catch (const std::exception& error) {
    log(LogLevel::Error, error.what());
  }
}

/// Starts a thread of the driver's own: named, with default arithmetic, and deaf to the signals that are
/// meant for the application.
std::thread startThread(const char* name, std::function<void()> body);

/// For an exiting process, which waits only so long for the device: calls `wait` until it returns true or a
/// few seconds have passed. Once that time has run out, later calls do not wait at all.
void waitAtExit(const std::function<bool()>& wait);

/// Compiling must not be under way when the Vulkan driver's static objects are destroyed. Recording may be
/// held up by the device for ever.
enum class BackgroundWork : uint8_t { Compiling, Recording };

/// For work that nobody may be waiting for: `stopBackgroundWork` waits until every permit has been dropped,
/// those for recording within a time limit. Null once that has been called.
std::shared_ptr<const void> permitBackgroundWork(BackgroundWork kind);
void stopBackgroundWork();

}  // namespace scoria::vulkan
