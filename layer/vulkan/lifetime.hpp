#pragma once

#include <memory>

#include "layer/vulkan/device.hpp"
#include "layer/vulkan/stream.hpp"

namespace scoria::vulkan {

/// Shares an object that commands use. Once dropped, which must not be while a Recorder is held, it lasts
/// until the commands so far have retired.
template <class T>
std::shared_ptr<T> shareWithCommands(Device& device, std::unique_ptr<T> object) {
  Stream& stream = device.stream();
  Task destroy = [&stream, dropped = object.get()] {
    if (!stream.lost()) delete dropped;
  };
  return {object.release(),
          [&stream, destroy = std::move(destroy)](T*) mutable { stream.dispose(std::move(destroy)); }};
}

}  // namespace scoria::vulkan
