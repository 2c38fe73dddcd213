#pragma once

// The commands that move an image's content. Their arguments have been checked.

#include "formats/texel.hpp"
#include "layer/core/image.hpp"
#include "layer/core/queue.hpp"

namespace scoria::core {

/// `owner` keeps the host's memory alive, where it is the driver's.
void enqueueRead(Queue& queue, const Request& request, Image& image, const Box& box, void* host,
                 const Layout& layout, const std::shared_ptr<std::byte>& owner = nullptr);
void enqueueWrite(Queue& queue, const Request& request, const void* host, const Layout& layout, Image& image,
                  const Box& box, std::shared_ptr<std::byte> owner = nullptr);

/// Fails if the two places overlap.
void enqueueCopy(Queue& queue, const Request& request, Image& source, const Box& from, Image& destination,
                 const Box& to);
void enqueueCopy(Queue& queue, const Request& request, Image& image, const Box& box, Buffer& buffer,
                 Layout layout);
void enqueueCopy(Queue& queue, const Request& request, Buffer& buffer, Layout layout, Image& image,
                 const Box& box);

void enqueueFill(Queue& queue, const Request& request, Image& image, const Box& box,
                 const formats::Texel& texel);

Image::Mapping enqueueMap(Queue& queue, const Request& request, Image& image, const Box& box,
                          cl_map_flags flags);
/// Fails if `pointer` is not a mapping of the image.
void enqueueUnmap(Queue& queue, const Request& request, Image& image, const void* pointer);

}  // namespace scoria::core
