// Shared virtual memory and device addresses.

#include <numeric>

#include "tests/api/bytes.hpp"
#include "tests/support/extensions.hpp"
#include "tests/support/images.hpp"

namespace scoria::test {
namespace {

struct Svm : OpenClTest {
  void SetUp() override {
    ASSERT_EQ(info<cl_bitfield>(clGetDeviceInfo, device, CL_DEVICE_SVM_CAPABILITIES),
              CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
  }
  void TearDown() override {
    finish();
    for (void* pointer : allocations) clSVMFree(context, pointer);
  }

  template <class T>
  T* allocate(size_t count) {
    return static_cast<T*>(allocations.emplace_back(clSVMAlloc(context, 0, count * sizeof(T), 0)));
  }
  template <class T>
  void copy(T* to, const T* from, size_t count) const {
    ASSERT_CL(clEnqueueSVMMemcpy(queue, CL_TRUE, to, from, count * sizeof(T), 0, nullptr, nullptr));
  }
  template <class T>
  T* share(const std::vector<T>& values) {
    T* const pointer = allocate<T>(values.size());
    copy(pointer, values.data(), values.size());
    return pointer;
  }
  template <class T>
  std::vector<T> fetch(const T* pointer, size_t count) const {
    std::vector<T> values(count);
    copy(values.data(), pointer, count);
    return values;
  }

  std::vector<void*> allocations;
};

TEST_F(Svm, AKernelWalksAListThatTheHostLinked) {
  struct Node {
    Node* next;
    cl_long value;
  };
  Node* head = nullptr;
  for (int i = 1; i <= 100; ++i) {
    // Neighbours share pages, and a large one has pages of its own.
    Node* const node = allocate<Node>(i % 10 == 0 ? 1000 : 1) + (i % 10 == 0 ? 999 : 0);
    ASSERT_CL(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, node, sizeof(Node), 0, nullptr, nullptr));
    *node = {std::exchange(head, node), i};
    ASSERT_CL(clEnqueueSVMUnmap(queue, node, 0, nullptr, nullptr));
  }
  const Kernel sum = kernel(R"(
    typedef struct Node { global struct Node* next; long value; } Node;
    kernel void k(global Node* node) { for (long sum = 0; node; node = node->next) node->value = sum += node->value; })");
  ASSERT_CL(clSetKernelArgSVMPointer(sum, 0, head));
  ASSERT_CL(clSetKernelExecInfo(sum, CL_KERNEL_EXEC_INFO_SVM_PTRS, allocations.size() * sizeof(void*),
                                allocations.data()));
  enqueue(sum, {{1}});
  cl_long expected = 0;
  for (int i = 100; head; --i) {
    ASSERT_CL(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, head, sizeof(Node), 0, nullptr, nullptr));
    EXPECT_EQ(head->value, expected += i);
    ASSERT_CL(clEnqueueSVMUnmap(queue, std::exchange(head, head->next), 0, nullptr, nullptr));
  }
  EXPECT_EQ(expected, 5050);
}

TEST_F(Svm, ArgumentsMayBeUnalignedOverlapOrLieAtTheEnd) {
  const Kernel shift = kernel(R"(
    kernel void k(global uchar* to, global const uchar* end) {
      vstore8(vload8(0, end - 8), 0, to);
      to[8] = end[-8];
    })");
  for (const size_t offset : {0, 1, 2, 4, 245}) {
    Bytes bytes = randomBytes(256, offset);
    uint8_t* const shared = share(bytes);
    ASSERT_CL(clSetKernelArgSVMPointer(shift, 0, shared + offset));
    ASSERT_CL(clSetKernelArgSVMPointer(shift, 1, shared + 256));
    enqueue(shift, {{1}});
    std::ranges::copy(Bytes(bytes.end() - 8, bytes.end()), &bytes[offset]);
    bytes[offset + 8] = bytes[248];
    EXPECT_EQ(fetch(shared, 256), bytes) << offset;
  }
}

TEST_F(Svm, AnArgumentOutlivesItsAllocation) {
  const Kernel store = kernel("kernel void k(global int* p, global int* unused) { *p = 7; }");
  void* const gone = clSVMAlloc(context, 0, 4, 0);
  int* const target = allocate<int>(1);
  ASSERT_CL(clSetKernelArgSVMPointer(store, 0, target));
  ASSERT_CL(clSetKernelArgSVMPointer(store, 1, gone));
  clSVMFree(context, gone);
  enqueue(store, {{1}});
  EXPECT_EQ(fetch(target, 1), std::vector{7});
}

TEST_F(Svm, BuffersAndImagesAreViewsOfAnAllocation) {
  std::vector<int> values(128);
  std::iota(values.begin(), values.end(), 0);
  int* const shared = share(values);
  const Buffer view = create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 256, shared + 3);
  const Buffer part = subBuffer(view, 128, 16);
  EXPECT_TRUE(info<cl_bool>(clGetMemObjectInfo, part, CL_MEM_USES_SVM_POINTER));
  EXPECT_EQ(info<cl_mem>(clGetMemObjectInfo, view, CL_MEM_ASSOCIATED_MEMOBJECT), nullptr);
  EXPECT_EQ(info<size_t>(clGetMemObjectInfo, view, CL_MEM_OFFSET), 0);
  EXPECT_EQ(info<size_t>(clGetMemObjectInfo, part, CL_MEM_OFFSET), 128);
  launch(kernel("kernel void k(global int* p) { vstore4(-vload4(0, p), 0, p); }"), {{1}}, part);
  EXPECT_EQ(fetch(shared + 34, 6), (std::vector{34, -35, -36, -37, -38, 39}));

  cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 4, 4};
  shape.mem_object = view;
  const Buffer image = makeImage(context, {CL_R, CL_SIGNED_INT32}, shape);
  const Kernel peek =
      kernel("kernel void k(image2d_t in, global int* out) { *out = read_imagei(in, (int2)0).x; }");
  const Buffer out = buffer(4);
  for (const int value : {11, 12}) {
    ASSERT_CL(clEnqueueSVMMemFill(queue, shared + 3, &value, 4, 4, 0, nullptr, nullptr));
    launch(peek, {{1}}, image, out);
    EXPECT_EQ(read<int>(out), std::vector{value});
  }
}

TEST_F(Svm, AFillStartsItsPatternWhereAViewStarts) {
  const Bytes pattern = randomBytes(16, 1);
  for (const size_t length : {2, 4, 16}) {
    for (const size_t origin : {1, 2, 3}) {
      Bytes expected(64);
      uint8_t* const shared = share(expected);
      const Buffer view = create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 48, shared + origin);
      ASSERT_CL(clEnqueueFillBuffer(queue, view, pattern.data(), length, 16, 32, 0, nullptr, nullptr));
      for (size_t i = 0; i < 32; ++i) expected[origin + 16 + i] = pattern[i % length];
      EXPECT_EQ(fetch(shared, 64), expected) << length << " bytes from " << origin;
    }
  }
}

TEST_F(Svm, AnUnmapOfWhatHasNoMappingChangesNothing) {
  int* const shared = share(std::vector{1, 2});
  ASSERT_CL(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, shared + 1, sizeof(int), 0, nullptr, nullptr));
  shared[1] = 3;
  EXPECT_EQ(clEnqueueSVMUnmap(queue, shared, 0, nullptr, nullptr), CL_INVALID_VALUE);
  ASSERT_CL(clEnqueueSVMUnmap(queue, shared + 1, 0, nullptr, nullptr));
  copy(shared, shared + 1, 1);
  ASSERT_CL(clEnqueueSVMUnmap(queue, shared, 0, nullptr, nullptr));
  EXPECT_EQ(fetch(shared, 2), (std::vector{3, 3}));
}

TEST_F(Svm, CopiesFollowEachOtherBetweenAnyTwoKindsOfMemory) {
  const Bytes sent = randomBytes(5000, 1);
  Bytes middle(5000), received(5000);
  uint8_t* const first = allocate<uint8_t>(5001);
  uint8_t* const second = allocate<uint8_t>(5000);
  const uint8_t* from = sent.data();
  for (uint8_t* to : {first + 1, second, middle.data(), received.data()})
    ASSERT_CL(clEnqueueSVMMemcpy(queue, CL_FALSE, to, std::exchange(from, to), 5000, 0, nullptr, nullptr));
  finish();
  EXPECT_EQ(received, sent);
}

TEST_F(Svm, AFreeEndsOnlyWhenItsCallbackHas) {
  void* pointers[] = {clSVMAlloc(context, 0, 1 << 20, 0), clSVMAlloc(context, 0, 8, 0)};
  const Event gate = create(clCreateUserEvent, context);
  void* seen = nullptr;
  const auto note = [](cl_command_queue, cl_uint, void* list[], void* out) {
    *static_cast<void**>(out) = list[0];
  };
  ASSERT_CL(clEnqueueSVMFree(queue, 1, pointers, note, &seen, 1, gate.list(), nullptr));
  ASSERT_CL(clEnqueueSVMFree(queue, 2, pointers, nullptr, nullptr, 0, nullptr, nullptr));
  EXPECT_EQ(seen, nullptr);
  ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
  finish();
  EXPECT_EQ(seen, pointers[0]);
  EXPECT_EQ(clEnqueueSVMFree(queue, 1, pointers, nullptr, nullptr, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST_F(Svm, APointerThatIsListedTwiceIsFreedOnce) {
  void* const first = clSVMAlloc(context, 0, 8, 0);
  void* pointers[] = {first, first, clSVMAlloc(context, 0, 8, 0)};
  ASSERT_CL(clEnqueueSVMFree(queue, 3, pointers, nullptr, nullptr, 0, nullptr, nullptr));
  finish();
  EXPECT_EQ(clEnqueueSVMFree(queue, 1, pointers + 2, nullptr, nullptr, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
}

TEST_F(Svm, RefusesWhatIsNotWithinAnAllocation) {
  EXPECT_EQ(clSVMAlloc(context, 0, 0, 0), nullptr);
  EXPECT_EQ(clSVMAlloc(context, 0, SIZE_MAX, 0), nullptr);
  EXPECT_EQ(clSVMAlloc(context, 0, 8, 24), nullptr);
  EXPECT_EQ(clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 8, 0), nullptr);
  EXPECT_EQ(clSVMAlloc(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 8, 0), nullptr);
  char* const shared = allocate<char>(64);
  char own[65] = {};
  EXPECT_EQ(clEnqueueSVMMemcpy(queue, CL_TRUE, shared, own, 65, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueSVMMemcpy(queue, CL_TRUE, own, own + 8, 9, 0, nullptr, nullptr), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(clEnqueueSVMMemFill(queue, shared + 2, own, 4, 4, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, own, 4, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clSetKernelArgSVMPointer(kernel("kernel void k(long x) {}"), 0, shared), CL_INVALID_ARG_VALUE);
}

using DeviceAddress = OpenClTest;

TEST_F(DeviceAddress, KernelsReachABufferByItsAddress) {
  const cl_mem_properties addressed[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0};
  const Buffer memory = create(clCreateBufferWithProperties, context, addressed, 0, 256, nullptr);
  fill(queue, memory, 0);
  const auto address = info<cl_ulong>(clGetMemObjectInfo, memory, CL_MEM_DEVICE_ADDRESS_EXT);
  EXPECT_EQ(info<cl_ulong>(clGetMemObjectInfo, subBuffer(memory, 128, 4), CL_MEM_DEVICE_ADDRESS_EXT),
            address + 128);
  EXPECT_EQ(clGetMemObjectInfo(buffer(4), CL_MEM_DEVICE_ADDRESS_EXT, 0, nullptr, nullptr),
            CL_INVALID_OPERATION);

  const Kernel store = kernel("kernel void k(global int* p, ulong q) { p[-1] = 1; *(global int*)q = 2; }");
  ASSERT_CL(EXTENSION(clSetKernelArgDevicePointerEXT)(store, 0, address + 4));
  setArgument(store, 1, address + 252);
  enqueue(store, {{1}});
  std::vector<int> expected(64);
  expected.front() = 1;
  expected.back() = 2;
  EXPECT_EQ(read<int>(memory), expected);
}

TEST_F(DeviceAddress, AnAddressThatOnlyAKernelHasToldIsOrderedToo) {
  const Buffer plain = buffer(std::vector{1}), told = buffer(8);
  launch(kernel("kernel void k(global int* p, global ulong* out) { *out = (ulong)p; }"), {{1}}, plain, told);
  const Kernel store = kernel("kernel void k(global int* p) { *p = 5; }");
  ASSERT_CL(EXTENSION(clSetKernelArgDevicePointerEXT)(store, 0, read<cl_ulong>(told)[0]));
  enqueue(store, {{1}});
  EXPECT_EQ(read<int>(plain), std::vector{5});
}

}  // namespace
}  // namespace scoria::test
