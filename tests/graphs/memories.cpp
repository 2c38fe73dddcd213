#include "tests/graphs/memories.hpp"

namespace scoria::test {
namespace {

/// Of sub-buffers, and of the rows of an image over a buffer in texels: enough for any device.
constexpr size_t subBufferAlignment = 128;
constexpr size_t pitchAlignment = 256;
constexpr size_t mostSide = 2048;

/// The size of a graph's buffers. The large ones cost most, and are rare.
size_t scaleOf(uint64_t seed) {
  if (seed % 256 == 255) return 68 << 20;
  if (seed % 32 == 31) return 10 << 20;
  return std::array<size_t, 8>{600, 9000, 40000, 2500000, 2000, 150000, 9000, 600000}[seed % 8];
}

cl_image_format formatOf(size_t texelBytes) {
  if (texelBytes == 1) return {CL_R, CL_UNSIGNED_INT8};
  return {CL_RGBA, cl_channel_type(texelBytes == 4 ? CL_UNSIGNED_INT8 : CL_UNSIGNED_INT32)};
}

}  // namespace

void scribble(Dice& dice, uint8_t* bytes, size_t size) {
  static const std::vector<uint8_t> noise = [] {
    std::minstd_rand random;
    std::vector<uint8_t> all(1 << 18);
    for (uint8_t& byte : all) byte = random() >> 8;
    return all;
  }();
  const size_t piece = noise.size() / 2;
  for (size_t done = 0; done < size; done += piece)
    std::memcpy(bytes + done, &noise[dice.below(piece)], std::min(piece, size - done));
}

Memories::Memories(const Stage& stage, uint64_t seed) : dice_(seed), scale_(scaleOf(seed)), stage_(stage) {
  for (size_t count = isHuge() ? 2 : 1 + dice_.below(3); buffers_.size() < count;)
    buffers_.push_back(&newBuffer());
  for (size_t count = dice_.among({0, 2, 3}); images_.size() < count;) images_.push_back(newImage());
  if (!isHuge()) arenas_ = {&newHostMemory(scale_), &newPinnedMemory()};
}

Store& Memories::newStore(const std::string& kind, size_t size) {
  Store& store = stores_.emplace_back(kind + std::to_string(stores_.size()), std::vector<uint8_t>(size));
  scribble(dice_, store.expected.data(), size);
  return store;
}

Store& Memories::newHostMemory(size_t size, const std::string& kind) {
  Store& store = newStore(kind, size);
  store.owned = store.expected;
  store.host = store.owned.data();
  return store;
}

Store& Memories::newBuffer() {
  if (stage_.hasSvm && dice_.oneIn(3)) return newSharedBuffer();
  const size_t kind = dice_.below(4);
  Store& store = kind == 0 ? newHostMemory(scale_, "hostBuffer")
                           : newStore(kind == 1 ? "pinnedBuffer" : "buffer", scale_);
  const cl_mem_flags flags =
      kind == 0 ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR | (kind == 1 ? CL_MEM_ALLOC_HOST_PTR : 0);
  store.buffer =
      create(clCreateBuffer, stage_.context, flags, scale_, kind == 0 ? store.host : store.expected.data());
  return store;
}

Store& Memories::newSharedBuffer() {
  Store& store = newStore("svm", scale_);
  cl_context context = stage_.context;
  store.shared = {static_cast<uint8_t*>(clSVMAlloc(context, 0, scale_, 0)),
                  [context](void* pointer) { clSVMFree(context, pointer); }};
  const Queue queue = create(clCreateCommandQueue, context, stage_.devices[0], 0);
  check(clEnqueueSVMMemcpy(queue, CL_TRUE, store.shared.get(), store.expected.data(), scale_, 0, nullptr,
                           nullptr),
        "clEnqueueSVMMemcpy");
  store.buffer = create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, scale_, store.shared.get());
  return store;
}

Store& Memories::newPinnedMemory() {
  Store& store = newStore("pinned", scale_);
  store.buffer = create(clCreateBuffer, stage_.context, CL_MEM_ALLOC_HOST_PTR, scale_, nullptr);
  const Queue queue = create(clCreateCommandQueue, stage_.context, stage_.devices[0], 0);
  store.host = static_cast<uint8_t*>(create(clEnqueueMapBuffer, queue, store.buffer, CL_TRUE,
                                            CL_MAP_READ | CL_MAP_WRITE, 0, scale_, 0, nullptr, nullptr));
  std::memcpy(store.host, store.expected.data(), scale_);
  return store;
}

Image Memories::newImage() {
  const size_t texels = scale_ / texelBytes_;
  cl_image_desc shape{};
  const size_t slices = dice_.among({1, 1, 3});
  shape.image_type = slices == 1      ? CL_MEM_OBJECT_IMAGE2D
                     : dice_.oneIn(2) ? CL_MEM_OBJECT_IMAGE3D
                                      : CL_MEM_OBJECT_IMAGE2D_ARRAY;
  (shape.image_type == CL_MEM_OBJECT_IMAGE3D ? shape.image_depth : shape.image_array_size) = slices;
  const size_t side =
      shape.image_type != CL_MEM_OBJECT_IMAGE3D
          ? mostSide
          : std::min(mostSide, info<size_t>(clGetDeviceInfo, stage_.devices[0], CL_DEVICE_IMAGE3D_MAX_WIDTH));
  shape.image_width = dice_.amount(std::min(texels / slices, side));
  shape.image_height = std::min(texels / slices / shape.image_width, side);
  Box box{nullptr, {shape.image_width * texelBytes_, shape.image_height, slices}};

  const size_t pitch =
      (shape.image_width + pitchAlignment - 1) / pitchAlignment * pitchAlignment * texelBytes_;
  if (slices == 1 && pitch <= scale_ && dice_.oneIn(3)) {
    box.size[1] = shape.image_height = std::min(shape.image_height, scale_ / pitch);
    box = {dice_.in(buffers_), box.size, 0, pitch};
    shape.image_row_pitch = pitch;
    shape.buffer = box.store->buffer;
    return {makeImage(stage_.context, formatOf(texelBytes_), shape), box};
  }
  box.store = &newStore("image", box.end());
  return {makeImage(stage_.context, formatOf(texelBytes_), shape, CL_MEM_COPY_HOST_PTR, box.expected(0, 0)),
          box};
}

Triple Memories::someRow(size_t limit, size_t unit) { return {dice_.amount(limit / unit) * unit, 1, 1}; }

Triple Memories::someSize() {
  if (!dice_.oneIn(3)) return someRow(scale_);
  const size_t bytes = dice_.amount(scale_);
  const size_t slices = dice_.oneIn(2) ? 1 : dice_.amount(std::min<size_t>(bytes, 4));
  const size_t rows = dice_.amount(std::min<size_t>(bytes / slices, 200));
  return {bytes / slices / rows, rows, slices};
}

Box Memories::loosely(const Triple& size) {
  const size_t rowPitch = size[0] + dice_.among({0, 0, 1, 4, 13});
  return {nullptr, size, 0, rowPitch, rowPitch * (size[1] + dice_.below(2))};
}

Box Memories::place(Store& store, Box box, size_t alignment) {
  if (box.end() > store.expected.size()) box = {nullptr, box.size};
  const size_t room = store.expected.size() - box.end();
  const size_t near = latestOffset_ - std::min(latestOffset_, dice_.below(box.end()));
  const size_t offset = std::min(room, dice_.among({0, room, dice_.below(room + 1), near, near}));
  box.store = &store;
  latestOffset_ = box.offset = offset - offset % std::max(alignment, dice_.among({1, 4}));
  return box;
}

Box Memories::inBuffer(const Box& box, size_t alignment) {
  return place(*dice_.in(buffers_), box, alignment);
}

Part Memories::inImage(const Image& image, const Triple& size) {
  Part part{&image, image.box};
  part.box.size = size;
  for (size_t axis = 0; axis < 3; ++axis) {
    const size_t unit = axis == 0 ? texelBytes_ : 1;
    part.origin[axis] = dice_.below((image.box.size[axis] - size[axis]) / unit + 1);
  }
  part.box.offset = image.box.at(part.origin[1], part.origin[2]) + part.origin[0] * texelBytes_;
  return part;
}

Triple Memories::someSizeIn(const Image& one, const Image& other) {
  const auto most = [&](size_t axis) { return std::min(one.box.size[axis], other.box.size[axis]); };
  return {someRow(most(0), texelBytes_)[0], dice_.amount(most(1)), dice_.amount(most(2))};
}

Part Memories::someImagePart() {
  const Image& image = dice_.in(images_);
  return inImage(image, someSizeIn(image, image));
}

Triple Memories::regionOf(const Box& box) const {
  return {box.size[0] / texelBytes_, box.size[1], box.size[2]};
}

uint8_t* Memories::pointerTo(const Box& box) { return dice_.oneIn(3) ? nullptr : box.shared(); }

View Memories::viewOf(const Box& box) {
  if (dice_.oneIn(2)) return {box.store->buffer, box.offset};
  if (pointerTo(box)) {
    const cl_mem memory =
        create(clCreateBuffer, stage_.context, CL_MEM_USE_HOST_PTR, box.end() - box.offset, box.shared());
    return {memory, 0, memory};
  }
  const size_t origin = box.offset / subBufferAlignment * subBufferAlignment;
  const cl_buffer_region region{origin, std::min(box.end() + dice_.among({0, 200}), scale_) - origin};
  const cl_mem memory =
      create(clCreateSubBuffer, box.store->buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  return {memory, box.offset - origin, memory};
}

View Memories::viewOf(const Part& part) { return part.image ? View{part.image->memory} : viewOf(part.box); }

}  // namespace scoria::test
