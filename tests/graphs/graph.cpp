#include "tests/graphs/graph.hpp"

#include <list>

#include "tests/graphs/memories.hpp"

namespace scoria::test {
namespace {

using Call = Schedule::Call;

constexpr char source[] = R"(
  #define WORDS(name) \
    kernel void name(global uint* to, uint toFirst, global const uint* from, uint fromFirst, uint count, uint salt)
  #define EACH(assignment) { size_t i = get_global_id(0); if (i < count) assignment from[fromFirst + i] + salt; }
  WORDS(mixWords) EACH(to[toFirst + i] = 3 * to[toFirst + i] +)
  WORDS(put) EACH(to[toFirst + i] =)
  WORDS(putIndirectly) EACH(((global uint*)((ulong)to ^ salt >> 31))[toFirst + i] =)
  kernel void paint(write_only image2d_t to, read_only image2d_t from, int width, uint salt) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x < width) write_imageui(to, at, read_imageui(from, at) ^ salt);
  }
)";
constexpr size_t groupSize = 32;
constexpr size_t mostKernelBytes = 256 << 10;
class Graph : Memories {
 public:
  Graph(const Stage& stage, uint64_t seed, std::string& story)
      : Memories(stage, seed), stage_(stage), schedule_(stage.context, stage.devices, dice_, story) {}

  void run() {
    for (size_t count = isHuge() ? 8 : scale_ > 1 << 20 ? 24 : 60; count != 0; --count) step();

    while (!mappings_.empty()) unmap(mappings_.begin());
    for (Store* buffer : buffers_) transfer({nullptr, wholeOf(*buffer)}, false);
    for (const Image& image : images_) transfer({&image, image.box}, false);
    schedule_.finish();
    for (Store* arena : arenas_) wholeOf(*arena).verify(0, 0, arena->host);
  }

 private:
  struct Mapping {
    Box box;
    View view;
    cl_map_flags flags;
    Schedule::Id id;
    uint8_t* pointer;
    size_t rowPitch;
    size_t slicePitch;

    Touch touch() const { return flags == CL_MAP_READ ? box.reading() : box.writing(); }
  };

  /// Between a memory object and host memory that is new, or that other commands use too.
  void transfer(const Part& part, bool writes, bool mayShare = false) {
    const Box& box = part.box;
    Box host = loosely(box.size);
    std::function<void()> onComplete;
    if (mayShare && !arenas_.empty() && dice_.oneIn(2)) {
      host = place(*dice_.in(arenas_), host);
    } else {
      host = place(newHostMemory(host.end() + 3), host);
      onComplete = [all = wholeOf(*host.store)] {
        all.verify(0, 0, all.store->host);
        std::memset(all.store->host, 0xdd, all.size[0]);
      };
    }
    uint8_t* const pointer = host.store->host + host.offset;
    View view = viewOf(part);
    const auto enqueue = [&](const Call& c) {
      const auto with = [&](auto write, auto read, auto... arguments) {
        return writes ? write(c.queue, view.memory, c.blocking, arguments..., pointer, c.waitCount, c.waits,
                              c.event)
                      : read(c.queue, view.memory, c.blocking, arguments..., pointer, c.waitCount, c.waits,
                             c.event);
      };
      if (part.image) {
        return with(clEnqueueWriteImage, clEnqueueReadImage, part.origin.data(), regionOf(box).data(),
                    host.rowPitch, part.image->box.size[2] == 1 ? 0 : host.slicePitch);
      }
      if (box.size[1] * box.size[2] == 1)
        return with(clEnqueueWriteBuffer, clEnqueueReadBuffer, view.offset, box.size[0]);
      return with(clEnqueueWriteBufferRect, clEnqueueReadBufferRect, Triple{view.offset}.data(),
                  Triple{}.data(), box.size.data(), box.rowPitch, box.slicePitch, host.rowPitch,
                  host.slicePitch);
    };
    move(writes ? host : box, writes ? box : host, enqueue, true, std::move(onComplete));
  }

  void move(const Box& from, const Box& to, std::function<cl_int(const Call&)> enqueue, bool mayBlock = false,
            std::function<void()> onComplete = {}) {
    const std::vector touches{from.reading(), to.writing()};
    unmapAround(touches);
    to.expectCopyOf(from);
    schedule_.add(
        {from.text() + " to " + to.text(), touches, std::move(enqueue), mayBlock, std::move(onComplete)});
  }

  void copy(const Part& from, const Part& to) {
    const Box &a = from.box, &b = to.box;
    const bool isRow = a.size[1] * a.size[2] == 1;
    if (a.store == b.store &&
        ((!isRow && !from.image && !to.image) || conflict(std::array{a.reading()}, std::array{b.writing()})))
      return;
    const View source = viewOf(from), destination = viewOf(to);
    move(a, b, [&](const Call& c) {
      const auto with = [&](auto function, auto... arguments) {
        return function(c.queue, source.memory, destination.memory, arguments..., c.waitCount, c.waits,
                        c.event);
      };
      const Triple region = regionOf(a);
      if (from.image && to.image)
        return with(clEnqueueCopyImage, from.origin.data(), to.origin.data(), region.data());
      if (from.image)
        return with(clEnqueueCopyImageToBuffer, from.origin.data(), region.data(), destination.offset);
      if (to.image) return with(clEnqueueCopyBufferToImage, source.offset, to.origin.data(), region.data());
      if (isRow) return with(clEnqueueCopyBuffer, source.offset, destination.offset, a.size[0]);
      return with(clEnqueueCopyBufferRect, Triple{source.offset}.data(), Triple{destination.offset}.data(),
                  a.size.data(), a.rowPitch, a.slicePitch, b.rowPitch, b.slicePitch);
    });
  }

  void fill(const Part& part, size_t length) {
    uint8_t pattern[128];
    scribble(dice_, pattern, sizeof pattern);
    if (dice_.oneIn(4)) std::memset(pattern, pattern[0], sizeof pattern);
    cl_uint colour[4] = {pattern[0], pattern[1], pattern[2], pattern[3]};
    if (length == sizeof colour) std::memcpy(colour, pattern, sizeof colour);
    const Box& box = part.box;
    const View view = viewOf(part);
    change("fill " + box.text(), {box.writing()}, [&](const Call& c) {
      return part.image ? clEnqueueFillImage(c.queue, view.memory, colour, part.origin.data(),
                                             regionOf(box).data(), c.waitCount, c.waits, c.event)
                        : clEnqueueFillBuffer(c.queue, view.memory, pattern, length, view.offset, box.size[0],
                                              c.waitCount, c.waits, c.event);
    });
    box.expectPattern(pattern, length);
  }

  /// For a command that never blocks, so that its effect on the model may follow.
  void change(std::string text, const std::vector<Touch>& touches,
              std::function<cl_int(const Call&)> enqueue) {
    unmapAround(touches);
    schedule_.add({std::move(text), touches, std::move(enqueue)});
  }

  void launch(const Kernel& kernel, const Box& from, const Box& to, size_t columns, size_t rows) {
    const size_t global[] = {(columns + groupSize - 1) / groupSize * groupSize, rows},
                 local[] = {groupSize, 1};
    change(
        infoText(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME) + " " + from.text() + " to " + to.text(),
        {from.reading(), to.writing()}, [&](const Call& c) {
          return clEnqueueNDRangeKernel(c.queue, kernel, 2, nullptr, global, local, c.waitCount, c.waits,
                                        c.event);
        });
  }

  void launchOnBuffers() {
    const Box shape{nullptr, someRow(std::min(scale_, mostKernelBytes), 4)};
    const Box to = inBuffer(shape, 4);
    Box from = inBuffer(shape, 4);
    if (conflict(std::array{from.reading()}, std::array{to.writing()})) from = to;
    const bool mixes = dice_.oneIn(2);
    const Kernel& kernel = mixes ? stage_.mix : dice_.oneIn(4) ? stage_.putIndirectly : stage_.put;
    const View source = viewOf(from), destination = viewOf(to);
    const cl_uint count = shape.size[0] / 4, salt = dice_.below(1U << 31);
    setArguments(kernel, destination.memory, static_cast<cl_uint>(destination.offset / 4), source.memory,
                 static_cast<cl_uint>(source.offset / 4), count, salt);
    launch(kernel, from, to, count, 1);
    auto* const out = reinterpret_cast<cl_uint*>(to.expected(0, 0));
    const auto* const in = reinterpret_cast<const cl_uint*>(from.expected(0, 0));
    for (size_t i = 0; i < count; ++i) out[i] = (mixes ? 3 * out[i] : 0) + in[i] + salt;
  }

  void launchOnImages() {
    const Image &from = dice_.in(images_), &to = dice_.in(images_);
    if (from.box.store == to.box.store || from.box.size[2] * to.box.size[2] != 1) return;
    const Triple size = someSizeIn(from, to);
    const size_t rows = std::min(size[1], mostKernelBytes / size[0]);
    const cl_int width = size[0] / texelBytes_;
    const cl_uint salt = dice_.below(256);
    setArguments(stage_.paint, to.memory, from.memory, width, texelBytes_ == 16 ? salt * 0x01010101 : salt);
    launch(stage_.paint, from.box, to.box, width, rows);
    for (size_t row = 0; row < rows; ++row) {
      uint8_t *const out = to.box.expected(row, 0), *const in = from.box.expected(row, 0);
      for (size_t i = 0, count = size[0]; i < count; ++i) out[i] = in[i] ^ salt;
    }
  }

  void map(const Part& part) {
    Mapping mapping{
        part.box, viewOf(part),
        dice_.among({CL_MAP_READ, CL_MAP_WRITE, CL_MAP_READ | CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION})};
    const auto enqueue = [&](const Call& c) {
      const View& view = mapping.view;
      cl_int code = CL_SUCCESS;
      mapping.pointer = static_cast<uint8_t*>(
          part.image ? clEnqueueMapImage(c.queue, view.memory, c.blocking, mapping.flags, part.origin.data(),
                                         regionOf(part.box).data(), &mapping.rowPitch, &mapping.slicePitch,
                                         c.waitCount, c.waits, c.event, &code)
                     : clEnqueueMapBuffer(c.queue, view.memory, c.blocking, mapping.flags, view.offset,
                                          part.box.size[0], c.waitCount, c.waits, c.event, &code));
      return code;
    };
    unmapAround({mapping.touch()});
    mapping.id = schedule_.add({"map " + part.box.text() + " with flags " + std::to_string(mapping.flags),
                                {mapping.touch()},
                                enqueue,
                                true});
    mappings_.push_back(std::move(mapping));
  }

  /// The host uses the mapping first, unless by chance it does not even wait for it.
  void unmap(std::list<Mapping>::iterator mapping) {
    const Box& box = mapping->box;
    const bool invalidated = mapping->flags == CL_MAP_WRITE_INVALIDATE_REGION;
    if (invalidated || mapping->flags == CL_MAP_READ || !dice_.oneIn(4)) {
      schedule_.await(mapping->id);
      box.forEachRow([&](size_t row, size_t slice) {
        uint8_t* const bytes = mapping->pointer + row * mapping->rowPitch + slice * mapping->slicePitch;
        if (!invalidated) box.verify(row, slice, bytes);
        if (mapping->flags == CL_MAP_READ) return;
        const size_t count = invalidated ? box.size[0] : (box.size[0] + 1) / 2;
        scribble(dice_, bytes, count);
        std::memcpy(box.expected(row, slice), bytes, count);
      });
    }
    schedule_.add({"unmap " + box.text(), {mapping->touch()}, [&](const Call& c) {
                     return clEnqueueUnmapMemObject(c.queue, mapping->view.memory, mapping->pointer,
                                                    c.waitCount, c.waits, c.event);
                   }});
    mappings_.erase(mapping);
  }

  void unmapAround(const std::vector<Touch>& touches) {
    for (auto next = mappings_.begin(); next != mappings_.end();) {
      const auto mapping = next++;
      if (conflict(std::array{mapping->touch()}, touches)) unmap(mapping);
    }
  }

  /// The old one is released while commands still use it, and its memory may go to the new one.
  void replaceBuffer() {
    Store*& store = dice_.in(buffers_);
    unmapAround({wholeOf(*store).writing()});
    transfer({nullptr, wholeOf(*store)}, false);
    store->buffer = nullptr;
    store = &newBuffer();
  }

  void step() {
    const auto anywhere = [&](const Triple& size) { return Part{nullptr, inBuffer(loosely(size))}; };
    switch (dice_.below(images_.empty() ? 21 : 32)) {
      case 0 ... 5: {
        const Part part = anywhere(someSize());
        return transfer(part, dice_.oneIn(2), true);
      }
      case 6 ... 8: {
        const Part from = anywhere(someSize());
        return copy(from, anywhere(from.box.size));
      }
      case 9 ... 10: {
        const size_t length = size_t{1} << dice_.below(8);
        return fill({nullptr, inBuffer({nullptr, someRow(scale_, length)}, length)}, length);
      }
      case 11 ... 15: return launchOnBuffers();
      case 16: return map(anywhere(someRow(scale_)));
      case 17: return dice_.oneIn(2) ? replaceBuffer() : void();
      case 18 ... 20: return schedule_.interject();
      case 21 ... 22: {
        const Part part = someImagePart();
        return transfer(part, dice_.oneIn(2), true);
      }
      case 23 ... 25: {
        const Part image = someImagePart(), buffer{nullptr, inBuffer({nullptr, image.box.size})};
        return dice_.oneIn(2) ? copy(image, buffer) : copy(buffer, image);
      }
      case 26: {
        const Image &from = dice_.in(images_), &to = dice_.in(images_);
        const Part source = inImage(from, someSizeIn(from, to));
        return copy(source, inImage(to, source.box.size));
      }
      case 27: return fill(someImagePart(), texelBytes_);
      case 28: return map(someImagePart());
      default: return launchOnImages();
    }
  }

  const Stage& stage_;
  std::list<Mapping> mappings_;
  Schedule schedule_;  ///< Last, so that the commands end before their memory goes.
};

}  // namespace

Stage::Stage(bool allDevices) {
  const Session session;
  cl_uint count = 0;
  check(clGetDeviceIDs(session.platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count), "clGetDeviceIDs");
  devices.resize(allDevices ? count : 1);
  check(clGetDeviceIDs(session.platform, CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr),
        "clGetDeviceIDs");
  context = create(clCreateContext, nullptr, devices.size(), devices.data(), nullptr, nullptr);
  const char* text = source;
  const Program program = create(clCreateProgramWithSource, context, 1, &text, nullptr);
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), "clBuildProgram");
  mix = create(clCreateKernel, program, "mixWords");
  put = create(clCreateKernel, program, "put");
  putIndirectly = create(clCreateKernel, program, "putIndirectly");
  paint = create(clCreateKernel, program, "paint");
}

void runGraph(const Stage& stage, uint64_t seed, std::string& story) { Graph(stage, seed, story).run(); }

}  // namespace scoria::test
