#pragma once

#include "tests/support/vulkan_layer.hpp"

namespace scoria::test::strict {

/// Makes every memory type incoherent: a mapping is a copy, which only flushes and invalidations update.
const layer::Hooks& incoherentMemoryHooks();

}  // namespace scoria::test::strict
