#pragma once

// Lists of handles, as arguments and as answers.

#include <algorithm>
#include <span>
#include <vector>

#include "layer/api/guard.hpp"
#include "layer/core/device.hpp"

namespace scoria::api {

inline std::vector<cl_device_id> handlesOf(std::span<core::Device* const> devices) {
  return {devices.begin(), devices.end()};
}

inline core::Device& checkedAmong(cl_device_id handle, std::span<core::Device* const> allowed) {
  core::Device& device = checked<core::Device>(handle);
  require(std::ranges::find(allowed, &device) != allowed.end(), CL_INVALID_DEVICE,
          "the device is not one of those that the object was created for");
  return device;
}

/// The devices that a list names, each once; all that are `allowed` if there is no list.
inline std::vector<core::Device*> checkedDevices(cl_uint count, const cl_device_id* handles,
                                                 std::span<core::Device* const> allowed) {
  require((count == 0) == (handles == nullptr), CL_INVALID_VALUE,
          "num_devices and the list of devices disagree");
  if (!handles) return {allowed.begin(), allowed.end()};
  std::vector<core::Device*> devices;
  for (cl_device_id handle : std::span(handles, count)) {
    core::Device* device = &checkedAmong(handle, allowed);
    if (std::ranges::find(devices, device) == devices.end()) devices.push_back(device);
  }
  return devices;
}

/// The last three arguments of a clGet*IDs call.
template <class Handle>
class ListReply {
 public:
  ListReply(cl_uint capacity, Handle* destination, cl_uint* countOut)
      : capacity_(capacity), destination_(destination), countOut_(countOut) {
    require(destination ? capacity != 0 : countOut != nullptr, CL_INVALID_VALUE,
            "there is no room for the list, or nothing is asked for");
    if (countOut) *countOut = 0;
  }

  void give(std::span<const Handle> handles) const {
    if (countOut_) *countOut_ = handles.size();
    if (destination_) std::copy_n(handles.begin(), std::min<size_t>(capacity_, handles.size()), destination_);
  }

 private:
  cl_uint capacity_;
  Handle* destination_;
  cl_uint* countOut_;
};

}  // namespace scoria::api
