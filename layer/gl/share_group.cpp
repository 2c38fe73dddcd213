#include "layer/gl/share_group.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "layer/base/log.hpp"
#include "layer/vulkan/device.hpp"
#include "layer/vulkan/stream.hpp"

namespace scoria::gl {
namespace {

bool sameUuid(std::string_view ofGl, const uint8_t (&ofVulkan)[VK_UUID_SIZE]) {
  return ofGl == std::string_view(reinterpret_cast<const char*>(ofVulkan), VK_UUID_SIZE);
}

}  // namespace

ShareGroup::ShareGroup(const Partner& partner) : partnerContext_(partner.context) {
  thread_.run([&] {
    std::unique_ptr<Companion> companion =
        partner.glxDisplay ? createGlxCompanion(partner.glxDisplay, partner.context, [this] { close(); })
                           : createEglCompanion(partner.eglDisplay, partner.context);
    gl_.load(*companion);
    readIdentity();
    currentContext_ = companion->currentContextGetter();
    companion_ = std::move(companion);
  });
}

ShareGroup::~ShareGroup() { close(); }

void ShareGroup::close() {
  cleanUp([&] {
    semaphores_.reset();
    callerCopier_.reset();
    copier_.reset();
    if (!gl_.alive) std::ignore = companion_.release();
    gl_.alive = false;
    companion_.reset();
  });
}

void ShareGroup::readIdentity() {
  renderer_ = reinterpret_cast<const char*>(gl_.GetString(GL_RENDERER));
  if (!gl_.has("GL_EXT_memory_object_fd")) return;
  deviceUuid_.resize(GL_UUID_SIZE_EXT);
  driverUuid_.resize(GL_UUID_SIZE_EXT);
  gl_.GetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, reinterpret_cast<GLubyte*>(deviceUuid_.data()));
  gl_.GetUnsignedBytevEXT(GL_DRIVER_UUID_EXT, reinterpret_cast<GLubyte*>(driverUuid_.data()));
}

bool ShareGroup::runsOn(const core::Device& device) const {
  const VkPhysicalDeviceVulkan11Properties& identity = device.physical().properties11;
  return sameUuid(deviceUuid_, identity.deviceUUID) && sameUuid(driverUuid_, identity.driverUUID);
}

void ShareGroup::settleOn(std::span<core::Device* const> devices) {
  const auto same =
      std::ranges::find_if(devices, [&](const core::Device* device) { return runsOn(*device); });
  device_ = same == devices.end() ? devices.front() : *same;
  obstacle_ = findObstacle();
  run([&] {
    const bool onGpu = device_->type() == CL_DEVICE_TYPE_GPU;
    copier_.emplace(gl_, onGpu && !settings().disables("gl-compute-copies"));
    if (!obstacle_.empty()) return;
    if (onGpu && partnerContext_ && !gl_.embedded && gl_.version >= 45 &&
        !settings().disables("gl-caller-copies"))
      callerCopier_.emplace(gl_, copier_->programs());
    if (settings().disables("gl-semaphores")) return;
    if (!semaphores_.emplace(gl_, device_->vulkan()).work()) semaphores_.reset();
  });
  log(LogLevel::Info, "GL sharing: " + route());
}

std::string ShareGroup::findObstacle() const {
  if (settings().disables("gl-external-memory")) return "SCORIA_DISABLE says so";
  if (deviceUuid_.empty()) return "OpenGL lacks GL_EXT_memory_object_fd";
  if (!vulkan::exportsMemory(device_->physical())) return "Vulkan lacks VK_KHR_external_memory_fd";
  if (!sameUuid(deviceUuid_, device_->physical().properties11.deviceUUID))
    return "OpenGL runs on another device";
  if (!runsOn(*device_)) return "OpenGL and Vulkan come from different drivers";
  return "";
}

std::string ShareGroup::route() const {
  if (!obstacle_.empty())
    return fmt::format("copies through the host with {}, since {}", renderer_, obstacle_);
  return fmt::format("external memory with {}, {}", renderer_,
                     semaphores_ ? "ordered by waiting and by semaphores"
                                 : "ordered by waiting, as no semaphore is imported");
}

const CallerCopier* ShareGroup::callerCopier() {
  const bool usable =
      callerCopier_ && gl_.alive && currentContext_() == partnerContext_ && callerCopier_->canBorrow();
  return usable ? &*callerCopier_ : nullptr;
}

void ShareGroup::run(const std::function<void()>& job) {
  thread_.run([&] {
    require(gl_.alive, CL_INVALID_GL_OBJECT, "the display of the OpenGL context has been closed");
    // An earlier job may have thrown before it looked.
    gl_.succeeded();
    job();
  });
}

void ShareGroup::cleanUp(const std::function<void()>& job) {
  thread_.run([&] {
    // At exit, the OpenGL driver may be half gone.
    if (device_ && device_->vulkan().stream().closed()) gl_.alive = false;
    job();
    if (gl_.alive) gl_.Flush();
  });
}

Name ShareGroup::import(const vulkan::ExternalMemory& memory) const {
  Name object(gl_, gl_.CreateMemoryObjectsEXT, gl_.DeleteMemoryObjectsEXT);
  const GLint dedicated = GL_TRUE;
  gl_.MemoryObjectParameterivEXT(object, GL_DEDICATED_MEMORY_OBJECT_EXT, &dedicated);
  gl_.ImportMemoryFdEXT(object, memory.size(), GL_HANDLE_TYPE_OPAQUE_FD_EXT, memory.exportFile());
  return object;
}

}  // namespace scoria::gl
