#pragma once

#include <functional>
#include <memory>
#include <thread>

namespace scoria::vulkan {

/// For work with no caller to tell: a failure goes to the log, and does not end the process.
void runLogged(const std::function<void()>& body);

/// Starts a thread of the driver's own: named, and deaf to the signals that are meant for the application.
std::thread startThread(const char* name, std::function<void()> body);

/// For work that nobody may be waiting for, but that must not be inside the Vulkan driver when the process
/// exits: `stopBackgroundWork` waits until every permit has been dropped. Null once that has been called.
std::shared_ptr<const void> permitBackgroundWork();
void stopBackgroundWork();

}  // namespace scoria::vulkan
