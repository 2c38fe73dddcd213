#pragma once

#include <functional>
#include <thread>

namespace scoria::vulkan {

/// For work with no caller to tell: a failure goes to the log, and does not end the process.
void runLogged(const std::function<void()>& body);

/// Starts a thread of the driver's own: named, and deaf to the signals that are meant for the application.
std::thread startThread(const char* name, std::function<void()> body);

/// For work that nobody waits for, but that must not be inside the Vulkan driver when the process exits. Runs
/// one body at a time, and none once `stopBackgroundWork` has returned.
void runInBackground(const std::function<void()>& body);
void stopBackgroundWork();

}  // namespace scoria::vulkan
