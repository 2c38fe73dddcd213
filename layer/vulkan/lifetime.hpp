#pragma once

#include <memory>

#include "layer/vulkan/device.hpp"
#include "layer/vulkan/stream.hpp"

namespace scoria::vulkan {

/// Shares an object that commands use. Once dropped, which must not be while a Recorder is held, it lasts
/// until the commands so far have retired.
template <class T>
std::shared_ptr<T> shareWithCommands(Device& device, std::unique_ptr<T> object) {
  return {object.release(), [&stream = device.stream()](T* dropped) {
            if (stream.closed()) return;
            stream.watch(stream.last(), [&stream, dropped] {
              if (!stream.lost()) delete dropped;
            });
          }};
}

}  // namespace scoria::vulkan
