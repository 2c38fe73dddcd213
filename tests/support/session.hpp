#pragma once

// The OpenCL boilerplate of the tests and the benchmark. Every failed call throws.

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace scoria::test {

/// Throws std::runtime_error, naming `call` and the code, unless `status` is CL_SUCCESS.
void check(cl_int status, std::string_view call);

/// Calls a clCreate* function with all of its arguments but the last, and checks the code that it gives.
template <class Function, class... Arguments>
auto create(Function function, Arguments&&... arguments) {
  cl_int status = CL_SUCCESS;
  auto* result = function(std::forward<Arguments>(arguments)..., &status);
  check(status, "creating an object");
  return result;
}

/// A fixed-size answer of a clGet*Info function: `info<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_...)`.
template <class T, class Function, class... Arguments>
T info(Function function, Arguments&&... arguments) {
  T value{};
  check(function(arguments..., sizeof(T), &value, nullptr), "a query");
  return value;
}

/// The same for an answer that is text.
template <class Function, class... Arguments>
std::string infoText(Function function, Arguments&&... arguments) {
  size_t size = 0;
  check(function(arguments..., 0, nullptr, &size), "a query");
  std::string text(size, '\0');
  check(function(arguments..., size, text.data(), nullptr), "a query");
  text.resize(std::char_traits<char>::length(text.c_str()));
  return text;
}

/// One reference to an OpenCL object. It converts to the handle.
template <class Handle, cl_int (*release)(Handle)>
class Owned {
 public:
  Owned(Handle handle = nullptr) : handle_(handle) {}
  Owned(Owned&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Owned& operator=(Owned other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() {
    if (handle_) release(handle_);
  }

  operator Handle() const { return handle_; }
  Handle get() const { return handle_; }
  /// For calls that take a list of one.
  const Handle* list() const { return &handle_; }
  /// For calls that return the object through a pointer.
  Handle* out() {
    *this = nullptr;
    return &handle_;
  }

 private:
  Handle handle_;
};

using Context = Owned<cl_context, clReleaseContext>;
using Queue = Owned<cl_command_queue, clReleaseCommandQueue>;
using Buffer = Owned<cl_mem, clReleaseMemObject>;
using Program = Owned<cl_program, clReleaseProgram>;
using Kernel = Owned<cl_kernel, clReleaseKernel>;
using Event = Owned<cl_event, clReleaseEvent>;

/// A kernel argument that points to local memory.
struct Local {
  size_t bytes = 0;
};

void setArgument(cl_kernel kernel, cl_uint index, Local local);
void setArgument(cl_kernel kernel, cl_uint index, const Buffer& buffer);
template <class T>
void setArgument(cl_kernel kernel, cl_uint index, const T& value) {
  check(clSetKernelArg(kernel, index, sizeof(T), &value), "clSetKernelArg");
}

template <class... Arguments>
void setArguments([[maybe_unused]] cl_kernel kernel, const Arguments&... arguments) {
  [[maybe_unused]] cl_uint index = 0;
  (setArgument(kernel, index++, arguments), ...);
}

/// The sizes of a launch, by axis. An empty `local` or `offset` is passed as null.
struct Range {
  std::vector<size_t> global;
  std::vector<size_t> local;
  std::vector<size_t> offset;
};

/// A program that did not build. The message is its build log.
struct BuildError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The first device of the first platform, with a context and an in-order queue.
struct Session {
  Session();

  bool hasExtension(std::string_view name) const;
  Queue makeQueue(cl_command_queue_properties properties) const;

  /// These throw BuildError when the build fails.
  Program build(std::string_view source, const std::string& options = "") const;
  Program buildIl(std::string_view spirv, const std::string& options = "") const;
  /// Builds `source` and returns its kernel `name`.
  Kernel kernel(std::string_view source, const char* name = "k", const std::string& options = "") const;

  /// A read-write buffer, which starts as a copy of `contents` unless that is null.
  Buffer buffer(size_t bytes, const void* contents = nullptr) const;
  template <class T>
  Buffer buffer(const std::vector<T>& contents) const {
    return buffer(contents.size() * sizeof(T), contents.data());
  }

  /// The whole of a buffer, by a blocking read.
  template <class T>
  std::vector<T> read(cl_mem memory) const {
    std::vector<T> values(info<size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE) / sizeof(T));
    const size_t bytes = values.size() * sizeof(T);
    check(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr),
          "clEnqueueReadBuffer");
    return values;
  }

  /// Sets the arguments given, from the first, and enqueues the kernel: `launch(k, {{64}, {8}}, out, 3)`.
  template <class... Arguments>
  void launch(cl_kernel kernel, const Range& range, const Arguments&... arguments) const {
    setArguments(kernel, arguments...);
    enqueue(kernel, range);
  }
  void enqueue(cl_kernel kernel, const Range& range) const;
  void finish() const;

  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  Context context;
  Queue queue;
};

}  // namespace scoria::test
