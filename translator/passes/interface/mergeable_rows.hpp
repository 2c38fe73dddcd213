#pragma once

// Whether a kernel gains by mergeRows.

#include "translator/passes/interface/row_dependence.hpp"
#include "translator/passes/translation.hpp"

namespace scoria::translator {

/// Whether it is short, tells rows apart, keeps no private array, and cooperates through local memory and
/// barriers alone.
bool isPlainAndTiled(const Translation& translation);

/// Reflection::mergeableRows of such a kernel.
uint8_t mergeableRows(const ir::Dominators& dominators, const RowDependence& rows);

}  // namespace scoria::translator
