#pragma once

#include "translator/passes/translation.hpp"

namespace scoria::translator {

/// Under Options::checksBounds, puts each of the program's accesses behind a test that it stays within the
/// object that its pointer was derived from. One that fails is recorded in the fault buffer instead, and
/// gives zero. It runs after inlining, so that few pointers pass through memory. Fills in
/// Reflection::checkedAccesses and checkedObjects.
void checkBounds(Translation& translation);

}  // namespace scoria::translator
