#pragma once

// What a shader needs to know of the images and samplers that a kernel is given.

#include <span>

#include "layer/core/image.hpp"
#include "translator/reflection.hpp"

namespace scoria::core {

bool isOfType(const Image& image, const translator::ImageType& type);

/// How an argument of that type sees the image on any device of its context.
translator::ImageClass classOf(Image& image, const translator::ImageType& type);

/// The value of one of the parameters that describe an image.
uint32_t imageParameter(const Image& image, translator::ParameterKind kind);
/// The same for its address and pitches, if its class has rows.
uint64_t rowsParameter(Image& image, translator::ParameterKind kind);

std::vector<vulkan::Binding> bindingsFor(const vulkan::PhysicalDevice& device,
                                         std::span<const translator::Descriptor> descriptors);
vulkan::Descriptor viewFor(Device& device, Image& image, const translator::Descriptor& descriptor);
vulkan::Descriptor samplerFor(Device& device, translator::SamplerMode mode);

}  // namespace scoria::core
