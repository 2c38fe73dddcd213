#pragma once

#include <atomic>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "layer/base/error.hpp"

namespace scoria::core {

/// Each value is the error code for a bad handle of that kind.
enum class ObjectKind : cl_int {
  Destroyed = 0,
  Platform = CL_INVALID_PLATFORM,
  Device = CL_INVALID_DEVICE,
  Context = CL_INVALID_CONTEXT,
  Queue = CL_INVALID_COMMAND_QUEUE,
  Memory = CL_INVALID_MEM_OBJECT,
  Sampler = CL_INVALID_SAMPLER,
  Program = CL_INVALID_PROGRAM,
  Kernel = CL_INVALID_KERNEL,
  Event = CL_INVALID_EVENT,
  CommandBuffer = CL_INVALID_COMMAND_BUFFER_KHR,
  RecordedLaunch = CL_INVALID_MUTABLE_COMMAND_KHR,
  Semaphore = CL_INVALID_SEMAPHORE_KHR,
};

/// The table through which the ICD loader calls the driver; set before any object is made.
inline const void* icdDispatch = nullptr;

/// What a handle points to.
struct IcdHeader {
  const void* dispatch = icdDispatch;
  std::atomic<ObjectKind> objectKind = ObjectKind::Destroyed;
};

}  // namespace scoria::core

struct _cl_platform_id : scoria::core::IcdHeader {};
struct _cl_device_id : scoria::core::IcdHeader {};
struct _cl_context : scoria::core::IcdHeader {};
struct _cl_command_queue : scoria::core::IcdHeader {};
struct _cl_mem : scoria::core::IcdHeader {};
struct _cl_sampler : scoria::core::IcdHeader {};
struct _cl_program : scoria::core::IcdHeader {};
struct _cl_kernel : scoria::core::IcdHeader {};
struct _cl_event : scoria::core::IcdHeader {};
struct _cl_command_buffer_khr : scoria::core::IcdHeader {};
struct _cl_mutable_command_khr : scoria::core::IcdHeader {};
struct _cl_semaphore_khr : scoria::core::IcdHeader {};

namespace scoria::core {

class Context;

/// Lives while the application or the driver refers to it. The two are counted apart, so that one release too
/// many is an error and not a reference taken from the driver.
class Object {
 public:
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  /// The application's references: clRetain*, clRelease* and CL_*_REFERENCE_COUNT.
  void retain() { references_.fetch_add(applicationReference, std::memory_order_relaxed); }
  void release() {
    require(referenceCount() != 0, invalidHandleCode(), "the object was released more often than retained");
    drop(applicationReference);
  }
  cl_uint referenceCount() const {
    return references_.load(std::memory_order_relaxed) / applicationReference;
  }

  /// The context whose callback hears of calls on this object that fail.
  virtual Context* owningContext() { return nullptr; }

 protected:
  Object() = default;
  virtual ~Object() = default;

 private:
  template <class>
  friend class Ref;
  static constexpr uint64_t applicationReference = uint64_t{1} << 32;

  virtual cl_int invalidHandleCode() const = 0;

  void hold() { references_.fetch_add(1, std::memory_order_relaxed); }
  void drop(uint64_t reference = 1) {
    if (references_.fetch_sub(reference, std::memory_order_acq_rel) == reference) delete this;
  }

  std::atomic<uint64_t> references_ = 0;
};

/// The base of each class that has a handle: `class Queue : public ApiObject<cl_command_queue,
/// ObjectKind::Queue>`.
template <class HandleType, ObjectKind kind>
class ApiObject : public Object, public std::remove_pointer_t<HandleType> {
 public:
  using Handle = HandleType;
  static constexpr cl_int invalidHandle = static_cast<cl_int>(kind);

  Handle handle() { return this; }

  /// Whether a handle names a live object of this kind and this driver.
  static bool isValid(Handle handle) {
    return handle && handle->dispatch == icdDispatch &&
           handle->objectKind.load(std::memory_order_relaxed) == kind;
  }

 protected:
  ApiObject() { this->objectKind.store(kind, std::memory_order_relaxed); }
  ~ApiObject() override { this->objectKind.store(ObjectKind::Destroyed, std::memory_order_relaxed); }

 private:
  cl_int invalidHandleCode() const final { return invalidHandle; }
};

/// A reference that the driver holds.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(T* object) : object_(object) {
    if (object_) object_->hold();
  }
  Ref(T& object) : Ref(&object) {}
  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  template <class Derived>
    requires std::is_convertible_v<Derived*, T*>
  Ref(const Ref<Derived>& other) : Ref(other.get()) {}
  ~Ref() {
    if (object_) object_->drop();
  }

  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }

  T* get() const { return object_; }
  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }
  friend bool operator==(const Ref& a, const Ref& b) { return a.object_ == b.object_; }

  /// Gives the application a reference of its own.
  auto share() const {
    object_->retain();
    return object_->handle();
  }

 private:
  T* object_ = nullptr;
};

template <class T, class... Arguments>
Ref<T> make(Arguments&&... arguments) {
  return new T(std::forward<Arguments>(arguments)...);
}

}  // namespace scoria::core
