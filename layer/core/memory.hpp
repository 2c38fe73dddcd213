#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "layer/core/context.hpp"
#include "layer/vulkan/hazards.hpp"

namespace scoria::core {

/// The terms on which another API lends its object to a memory object.
class Loan {
 public:
  virtual ~Loan() = default;
  /// Hears of each command that is about to use the content, and throws if it may not.
  virtual void noteUse(vulkan::Access access) = 0;
};

/// What every kind of cl_mem has.
class Memory : public ApiObject<cl_mem, ObjectKind::Memory> {
 public:
  enum class Role : uint8_t {
    Plain,
    Addressed,  ///< The application may ask for its device addresses.
    Shared,     ///< An SVM allocation.
    Backing,    ///< It holds the content of an image.
  };

  struct Description {
    cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
    cl_mem_flags flags = 0;
    size_t size = 0;
    void* hostPointer = nullptr;                ///< Only with CL_MEM_USE_HOST_PTR.
    std::vector<cl_mem_properties> properties;  ///< As given, with the terminator.
    Role role = Role::Plain;
  };
  struct DestructorCallback {
    void(CL_CALLBACK* function)(cl_mem, void*);
    void* userData;
  };

  Context& context() const { return *context_; }
  Context* owningContext() override { return context_.get(); }

  cl_mem_object_type type() const { return description_.type; }
  cl_mem_flags flags() const { return description_.flags; }
  size_t size() const { return description_.size; }
  void* hostPointer() const { return description_.hostPointer; }
  std::span<const cl_mem_properties> properties() const { return description_.properties; }

  Role role() const { return description_.role; }
  /// Whether the application has no handle of it, but at most of its views.
  bool isInternal() const { return role() == Role::Shared || role() == Role::Backing; }

  /// The application's object that this one is a view of, if any.
  Memory* parent() const { return parent_ && !parent_->isInternal() ? parent_.get() : nullptr; }
  /// The object that has the content, and where in it a buffer starts.
  Memory& root() { return parent_ ? parent_->root() : *this; }
  const Memory& root() const { return parent_ ? parent_->root() : *this; }
  size_t origin() const { return origin_; }

  /// Whether the two share any byte.
  bool overlaps(const Memory& other) const {
    return &root() == &other.root() && origin_ < other.origin_ + other.size() &&
           other.origin_ < origin_ + size();
  }

  /// Brings the content to a device for a command that is about to be recorded there, and tells what that
  /// command will touch. Only from a command that a Queue is running.
  virtual vulkan::Use acquire(Device& device, vulkan::Access access) = 0;

  /// Follows the recording of a kernel that writes what `acquire` gave. Gives the ticket of any commands
  /// that it adds.
  virtual vulkan::Ticket publish(Device&) { return 0; }

  virtual cl_uint mapCount() const = 0;

  void addDestructorCallback(DestructorCallback callback);
  /// Comes before the application's release, so that a launch whose pipeline is being compiled does not take
  /// the destructor callbacks to a thread that enqueue calls wait for.
  void prepareForRelease();

  /// Null unless the content is another API's. It is set before the application has the object, and views
  /// inherit it.
  Loan* loan() const { return loan_.get(); }
  void setLoan(std::shared_ptr<Loan> loan) { loan_ = std::move(loan); }

  /// Expires with the object, for those that must not keep it alive.
  std::weak_ptr<const void> lifetime() const { return lifetime_; }

 protected:
  Memory(Context& context, Description description, Memory* parent = nullptr, size_t origin = 0);
  ~Memory() override;

  bool hasDestructorCallbacks() const { return !destructorCallbacks_.empty(); }
  void noteUse(vulkan::Access access) const {
    if (loan_ && access.any()) [[unlikely]]
      loan_->noteUse(access);
  }

 private:
  const Ref<Context> context_;
  const Ref<Memory> parent_;
  const size_t origin_;
  const Description description_;
  std::shared_ptr<Loan> loan_ = parent_ ? parent_->loan_ : nullptr;
  std::mutex callbackMutex_;
  std::vector<DestructorCallback> destructorCallbacks_;
  const std::shared_ptr<const void> lifetime_ = std::make_shared<char>();
};

}  // namespace scoria::core
