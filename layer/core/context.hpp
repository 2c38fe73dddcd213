#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "layer/base/work_count.hpp"
#include "layer/core/address_space.hpp"
#include "layer/core/device.hpp"
#include "layer/core/object.hpp"

namespace scoria::core {

/// A context's link to another API, whose objects its memory objects can stand for.
class Sharing {
 public:
  virtual ~Sharing() = default;
};

class Context final : public ApiObject<cl_context, ObjectKind::Context> {
 public:
  struct ErrorCallback {
    void(CL_CALLBACK* function)(const char*, const void*, size_t, void*) = nullptr;
    void* userData = nullptr;
  };
  struct DestructorCallback {
    void(CL_CALLBACK* function)(cl_context, void*);
    void* userData;
  };

  /// Opens the devices, which are distinct.
  Context(std::vector<Device*> devices, std::vector<cl_context_properties> properties,
          ErrorCallback callback);
  ~Context() override;

  std::span<Device* const> devices() const { return devices_; }
  bool contains(const Device& device) const { return indexOf(device) < devices_.size(); }
  /// The device's position in `devices()`, or their number if it is not among them.
  size_t indexOf(const Device& device) const {
    size_t index = 0;
    while (index < devices_.size() && devices_[index] != &device) ++index;
    return index;
  }
  /// As the application gave them, with the terminator; empty if it gave none.
  std::span<const cl_context_properties> properties() const { return properties_; }

  /// Tells the application's callback, if there is one, of an error.
  void notify(const char* message) const;
  void addDestructorCallback(DestructorCallback callback);

  /// Held while a command is recorded, if there are several devices for its memory to move between.
  std::mutex& migrationMutex() { return migrationMutex_; }

  /// Null unless the context shares objects. It is set before the application has the context.
  Sharing* sharing() const { return sharing_.get(); }
  void setSharing(std::unique_ptr<Sharing> sharing) { sharing_ = std::move(sharing); }

  AddressSpace& addresses() { return addresses_; }

  /// Whether an image has been made that must notice the writes to its buffer.
  std::atomic<bool>& hasMirrors() { return hasMirrors_; }

  /// How many user events have no status yet.
  std::atomic<int>& unsetUserEvents() { return unsetUserEvents_; }
  /// The launches that its queues have deferred while their pipelines are compiled.
  WorkCount& compiles() { return compiles_; }

  Context* owningContext() override { return this; }

 private:
  const std::vector<Device*> devices_;
  const std::vector<cl_context_properties> properties_;
  const ErrorCallback errorCallback_;
  std::mutex mutex_;
  std::mutex migrationMutex_;
  std::vector<DestructorCallback> destructorCallbacks_;
  std::unique_ptr<Sharing> sharing_;
  AddressSpace addresses_;
  std::atomic<bool> hasMirrors_ = false;
  std::atomic<int> unsetUserEvents_ = 0;
  WorkCount compiles_;
};

}  // namespace scoria::core
