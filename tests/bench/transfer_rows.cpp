// Blocking transfers and maps between a buffer and ordinary heap memory. Each row checks its own result.

#include <cstring>
#include <span>

#include "tests/bench/bench.hpp"
#include "tests/support/images.hpp"

namespace scoria::bench {
namespace {

enum class Way : uint8_t { Write, Read, MapWrite, MapRead };

/// The words that every row moves, and a place to receive them. Made once: the largest take a while.
struct HostMemory {
  std::vector<uint32_t> source;
  std::vector<uint32_t> destination;
};

HostMemory& hostMemory(size_t bytes) {
  static HostMemory memory;
  const size_t words = bytes / sizeof(uint32_t);
  if (memory.source.size() != words) memory.source = randomWords(words);
  memory.destination.assign(words, 0);
  return memory;
}

Measurement transfer(Bench& b, Way way, size_t bytes) {
  HostMemory& host = hostMemory(bytes);
  const Buffer buffer = b.buffer(bytes);
  const bool uploads = way == Way::Write || way == Way::MapWrite;
  if (!uploads) b.write(buffer, bytes, host.source.data());

  const Kernel touch = b.load("host", "touch");
  const Range one{{1}};
  setArguments(touch, buffer, cl_uint{0});
  const auto throughMap = [&] {
    // A kernel uses the buffer between maps, or a driver could leave it on the host and move nothing.
    if (!uploads) b.enqueue(touch, one);
    const cl_map_flags flags = uploads ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ;
    void* mapped = create(clEnqueueMapBuffer, b.queue, buffer, CL_TRUE, flags, 0, bytes, 0, nullptr, nullptr);
    std::memcpy(uploads ? mapped : host.destination.data(), uploads ? host.source.data() : mapped, bytes);
    check(clEnqueueUnmapMemObject(b.queue, buffer, mapped, 0, nullptr, nullptr), "clEnqueueUnmapMemObject");
    if (uploads) b.enqueue(touch, one);
  };
  const double seconds = b.time([&] {
    switch (way) {
      case Way::Write: return b.write(buffer, bytes, host.source.data());
      case Way::Read: return b.readInto(buffer, bytes, host.destination.data());
      default: return throughMap();
    }
  });

  if (uploads) b.readInto(buffer, bytes, host.destination.data());
  if (host.destination != host.source) throw std::runtime_error("wrong result");
  return {.seconds = seconds, .bytes = bytes >= 1 << 20 ? static_cast<double>(bytes) : 0};
}

Measurement imageTransfer(Bench& b, Way way, size_t side) {
  const size_t bytes = side * side * 4;
  HostMemory& host = hostMemory(bytes);
  const Buffer image = makeImage(b, {CL_RGBA, CL_UNORM_INT8}, {CL_MEM_OBJECT_IMAGE2D, side, side});
  const size_t origin[3] = {}, region[] = {side, side, 1};
  const auto write = [&] {
    check(clEnqueueWriteImage(b.queue, image, CL_TRUE, origin, region, 0, 0, host.source.data(), 0, nullptr,
                              nullptr),
          "clEnqueueWriteImage");
  };
  const auto read = [&] {
    check(clEnqueueReadImage(b.queue, image, CL_TRUE, origin, region, 0, 0, host.destination.data(), 0,
                             nullptr, nullptr),
          "clEnqueueReadImage");
  };
  write();
  const double seconds = b.time([&] { way == Way::Write ? write() : read(); });
  read();
  if (host.destination != host.source) throw std::runtime_error("wrong result");
  return {.seconds = seconds, .bytes = static_cast<double>(bytes)};
}

}  // namespace

std::vector<Row> transferRows(Effort effort) {
  const std::pair<std::string, size_t> sizes[] = {{"64B", 64},           {"4KiB", 4 << 10},
                                                  {"256KiB", 256 << 10}, {"4MiB", 4 << 20},
                                                  {"64MiB", 64 << 20},   {"1GiB", 1 << 30}};
  const std::pair<std::string, Way> ways[] = {
      {"write", Way::Write}, {"read", Way::Read}, {"map-write", Way::MapWrite}, {"map-read", Way::MapRead}};
  std::vector<Row> rows;
  for (const auto& [sizeName, bytes] : sizes) {
    if (effort != Effort::Full && bytes > 64 << 20) break;
    for (const auto& [wayName, way] : ways) {
      rows.push_back(
          {"transfer." + wayName + "-" + sizeName, [=](Bench& b) { return transfer(b, way, bytes); }});
    }
  }
  for (const auto& [wayName, way] : std::span(ways).first(2)) {
    rows.push_back(
        {"transfer.image-" + wayName + "-4MiB", [=](Bench& b) { return imageTransfer(b, way, 1024); }});
    rows.push_back(
        {"transfer.image-" + wayName + "-64MiB", [=](Bench& b) { return imageTransfer(b, way, 4096); }});
  }
  return rows;
}

}  // namespace scoria::bench
