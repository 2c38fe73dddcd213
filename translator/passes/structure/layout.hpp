#pragma once

#include <cstdint>
#include <vector>

#include "translator/passes/structure/regions.hpp"

namespace scoria::translator {

/// What a layout leaves for its values to be mended.
struct Layout {
  /// A conditional branch that must be taken exactly by the work-items on a route to `node`.
  struct Guard {
    uint32_t node;
    ir::Instruction* branch;
  };
  std::vector<Guard> guards;
  /// Each block's former terminator. One unreachable block holds them all, for the caller to remove.
  std::vector<ir::Instruction*> formerTerminators;
};

/// Links the function's blocks anew, through added ones, as nested selections and loops. Once the guards have
/// their conditions, each work-item runs the function's own blocks in the same sequence as before.
Layout layOut(const LoopNest& nest, const Regions& regions);

/// Gives the guards their conditions, and mends phis and every use that its definition no longer dominates.
void mendValues(const LoopNest& nest, const Regions& regions, const Layout& layout);

}  // namespace scoria::translator
