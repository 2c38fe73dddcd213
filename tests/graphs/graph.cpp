#include "tests/graphs/graph.hpp"

#include <list>

#include "tests/graphs/command_list.hpp"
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
/// A function that enqueues a command, and the one that records it.
#define TWINS(name) clEnqueue##name, EXTENSION(clCommand##name##KHR)

constexpr size_t groupSize = 32;
constexpr size_t mostKernelBytes = 256 << 10;

bool overlap(const Box& a, const Box& b) {
  return conflict(std::array{a.reading()}, std::array{b.writing()});
}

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
    bool isSvm;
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
    const Box &from = writes ? host : box, &to = writes ? box : host;
    const Change change = copying(from, to);
    unmapAround(change.touches);
    change.effect(0);
    schedule_.add({change.text, change.touches, enqueue, true, std::move(onComplete)});
  }

  static Change copying(const Box& from, const Box& to) {
    return {from.text() + " to " + to.text(), {from.reading(), to.writing()}, [=](cl_uint) {
              to.expectCopyOf(from);
            }};
  }

  void submit(const Change& change, std::function<cl_int(const Call&)> enqueue) {
    unmapAround(change.touches);
    schedule_.add({change.text, change.touches, std::move(enqueue)});
    change.effect(change.salt.value_or(0));
  }

  /// Calls a clEnqueue function with its own arguments, or its clCommand twin while a list is being recorded.
  void issue(const Change& change, auto enqueue, auto record, auto... arguments) {
    if (recording_) return recording_->record(change, record, arguments...);
    submit(change,
           [&](const Call& c) { return enqueue(c.queue, arguments..., c.waitCount, c.waits, c.event); });
  }

  void copy(const Part& from, const Part& to) {
    const Box &a = from.box, &b = to.box;
    const bool isRow = a.size[1] * a.size[2] == 1;
    if (a.store == b.store && ((!isRow && !from.image && !to.image) || overlap(a, b))) return;
    const View source = viewOf(from), destination = viewOf(to);
    const auto with = [&](auto enqueue, auto record, auto... arguments) {
      issue(copying(a, b), enqueue, record, source.memory, destination.memory, arguments...);
    };
    const Triple region = regionOf(a);
    if (from.image && to.image)
      return with(TWINS(CopyImage), from.origin.data(), to.origin.data(), region.data());
    if (from.image)
      return with(TWINS(CopyImageToBuffer), from.origin.data(), region.data(), destination.offset);
    if (to.image) return with(TWINS(CopyBufferToImage), source.offset, to.origin.data(), region.data());
    if (isRow) return with(TWINS(CopyBuffer), source.offset, destination.offset, a.size[0]);
    with(TWINS(CopyBufferRect), Triple{source.offset}.data(), Triple{destination.offset}.data(),
         a.size.data(), a.rowPitch, a.slicePitch, b.rowPitch, b.slicePitch);
  }

  /// Either side is SVM, or host memory that other commands use too.
  void copyByPointers() {
    std::vector<Store*> stores = arenas_;
    std::ranges::copy_if(buffers_, std::back_inserter(stores),
                         [](Store* store) { return store->shared != nullptr; });
    if (!stage_.hasSvm || stores.empty()) return;
    const Box shape{nullptr, someRow(scale_)};
    const Box from = place(*dice_.in(stores), shape), to = place(*dice_.in(stores), shape);
    if (overlap(from, to)) return;
    const auto start = [](const Box& box) {
      return box.shared() ? box.shared() : box.store->host + box.offset;
    };
    const auto enqueue = [](cl_command_queue queue, auto... rest) {
      return clEnqueueSVMMemcpy(queue, CL_FALSE, rest...);
    };
    issue(copying(from, to), enqueue, EXTENSION(clCommandSVMMemcpyKHR), start(to), start(from),
          shape.size[0]);
  }

  void fill(const Part& part, size_t length) {
    std::array<uint8_t, 128> pattern;
    scribble(dice_, pattern.data(), pattern.size());
    if (dice_.oneIn(4)) pattern.fill(pattern[0]);
    cl_uint colour[4] = {pattern[0], pattern[1], pattern[2], pattern[3]};
    if (length == sizeof colour) std::memcpy(colour, pattern.data(), sizeof colour);
    const Box& box = part.box;
    const View view = viewOf(part);
    const Change change{
        "fill " + box.text(), {box.writing()}, [=](cl_uint) { box.expectPattern(pattern.data(), length); }};
    if (part.image)
      return issue(change, TWINS(FillImage), view.memory, colour, part.origin.data(), regionOf(box).data());
    if (pointerTo(box))
      return issue(change, TWINS(SVMMemFill), box.shared(), pattern.data(), length, box.size[0]);
    issue(change, TWINS(FillBuffer), view.memory, pattern.data(), length, view.offset, box.size[0]);
  }

  /// `change` tells what a copy between the kernel's boxes would, but for its effect.
  void launch(const Kernel& kernel, Change change, size_t columns, size_t rows) {
    const size_t global[] = {(columns + groupSize - 1) / groupSize * groupSize, rows},
                 local[] = {groupSize, 1};
    change.text.insert(0, infoText(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME) + " ");
    issue(change, TWINS(NDRangeKernel), kernel.get(), 2, nullptr, global, local);
  }

  /// Sets a pointer and the index that follows it. The result must last until the launch.
  View setWords(const Kernel& kernel, cl_uint index, const Box& box) {
    View view = viewOf(box);
    setArgument(kernel, index, view.memory);
    if (pointerTo(box)) {
      check(clSetKernelArgSVMPointer(kernel, index, box.shared()), "clSetKernelArgSVMPointer");
      view.offset = 0;
    }
    setArgument(kernel, index + 1, static_cast<cl_uint>(view.offset / 4));
    return view;
  }

  void launchOnBuffers() {
    const Box shape{nullptr, someRow(std::min(scale_, mostKernelBytes), 4)};
    const Box to = inBuffer(shape, 4);
    Box from = inBuffer(shape, 4);
    if (overlap(from, to)) from = to;
    const bool mixes = dice_.oneIn(2);
    const Kernel& kernel = mixes ? stage_.mix : dice_.oneIn(4) ? stage_.putIndirectly : stage_.put;
    const View destination = setWords(kernel, 0, to), source = setWords(kernel, 2, from);
    const cl_uint count = shape.size[0] / 4;
    Change change = copying(from, to);
    setArgument(kernel, 4, count);
    setArgument(kernel, Change::saltIndex, change.salt.emplace(dice_.below(1U << 31)));
    change.effect = [=](cl_uint salt) {
      auto* const out = reinterpret_cast<cl_uint*>(to.expected(0, 0));
      const auto* const in = reinterpret_cast<const cl_uint*>(from.expected(0, 0));
      for (size_t i = 0; i < count; ++i) out[i] = (mixes ? 3 * out[i] : 0) + in[i] + salt;
    };
    launch(kernel, change, count, 1);
  }

  void launchOnImages() {
    const Image &from = dice_.in(images_), &to = dice_.in(images_);
    if (from.box.store == to.box.store || from.box.size[2] * to.box.size[2] != 1) return;
    const Triple size = someSizeIn(from, to);
    const size_t rows = std::min(size[1], mostKernelBytes / size[0]);
    const cl_int width = size[0] / texelBytes_;
    const cl_uint mask = dice_.below(256);
    setArguments(stage_.paint, to.memory, from.memory, width, texelBytes_ == 16 ? mask * 0x01010101 : mask);
    Change change = copying(from.box, to.box);
    change.effect = [=, from = from.box, to = to.box](cl_uint) {
      for (size_t row = 0; row < rows; ++row) {
        uint8_t *const out = to.expected(row, 0), *const in = from.expected(row, 0);
        for (size_t i = 0, count = size[0]; i < count; ++i) out[i] = in[i] ^ mask;
      }
    };
    launch(stage_.paint, change, width, rows);
  }

  /// Enqueues a command buffer: the latest, perhaps with an update, or else a new one that takes its place.
  void replay() {
    if (!list_ || dice_.oneIn(4)) {
      recording_ = &list_.emplace(stage_);
      for (size_t count = dice_.amount(scale_ > 1 << 20 ? 4 : 24); count != 0; --count) recordableStep();
      std::exchange(recording_, nullptr)->finalize();
    } else if (dice_.oneIn(2)) {
      list_->update(dice_);
    }
    submit(list_->whole(), [&](const Call& c) { return list_->enqueue(c); });
  }

  void map(const Part& part) {
    Mapping mapping{
        part.box, viewOf(part), !part.image && pointerTo(part.box),
        dice_.among({CL_MAP_READ, CL_MAP_WRITE, CL_MAP_READ | CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION})};
    const auto enqueue = [&](const Call& c) {
      if (mapping.isSvm) {
        mapping.pointer = part.box.shared();
        return clEnqueueSVMMap(c.queue, c.blocking, mapping.flags, mapping.pointer, part.box.size[0],
                               c.waitCount, c.waits, c.event);
      }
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
                     if (mapping->isSvm)
                       return clEnqueueSVMUnmap(c.queue, mapping->pointer, c.waitCount, c.waits, c.event);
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

  Part anywhere(const Triple& size) { return {nullptr, inBuffer(loosely(size))}; }

  void recordableStep() {
    switch (dice_.below(images_.empty() ? 12 : 20)) {
      case 0 ... 2: {
        const Part from = anywhere(someSize());
        return copy(from, anywhere(from.box.size));
      }
      case 3 ... 4: {
        const size_t length = size_t{1} << dice_.below(8);
        return fill({nullptr, inBuffer({nullptr, someRow(scale_, length)}, length)}, length);
      }
      case 5 ... 9: return launchOnBuffers();
      case 10 ... 11: return copyByPointers();
      case 12 ... 14: {
        const Part image = someImagePart(), buffer{nullptr, inBuffer({nullptr, image.box.size})};
        return dice_.oneIn(2) ? copy(image, buffer) : copy(buffer, image);
      }
      case 15: {
        const Image &from = dice_.in(images_), &to = dice_.in(images_);
        const Part source = inImage(from, someSizeIn(from, to));
        return copy(source, inImage(to, source.box.size));
      }
      case 16: return fill(someImagePart(), texelBytes_);
      default: return launchOnImages();
    }
  }

  void step() {
    if (dice_.oneIn(2)) return recordableStep();
    const bool onImage = !images_.empty() && dice_.oneIn(3);
    switch (dice_.below(15)) {
      case 0 ... 5: {
        const Part part = onImage ? someImagePart() : anywhere(someSize());
        return transfer(part, dice_.oneIn(2), true);
      }
      case 6 ... 7: return map(onImage ? someImagePart() : anywhere(someRow(scale_)));
      case 8: return dice_.oneIn(2) ? replaceBuffer() : void();
      case 9 ... 11: return schedule_.interject();
      default: return replay();
    }
  }

  const Stage& stage_;
  const cl_platform_id platform = stage_.platform;
  std::optional<CommandList> list_;
  CommandList* recording_ = nullptr;
  std::list<Mapping> mappings_;
  Schedule schedule_;  ///< Last, so that the commands end before their memory goes.
};

}  // namespace

Stage::Stage(bool allDevices) {
  const Session session;
  platform = session.platform;
  cl_uint count = 0;
  check(clGetDeviceIDs(session.platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count), "clGetDeviceIDs");
  devices.resize(allDevices ? count : 1);
  check(clGetDeviceIDs(session.platform, CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr),
        "clGetDeviceIDs");
  hasSvm = std::ranges::all_of(devices, [](cl_device_id device) {
    return info<cl_bitfield>(clGetDeviceInfo, device, CL_DEVICE_SVM_CAPABILITIES) != 0;
  });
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
