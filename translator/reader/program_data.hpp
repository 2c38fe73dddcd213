#pragma once

#include <vector>

#include "translator/passes/translation.hpp"

namespace scoria::translator::reader {

/// Places the variables, whose relocations name only each other, and makes their names unique.
ProgramData layOutProgramData(std::vector<ir::Variable*> variables, VariableOffsets& offsets);

}  // namespace scoria::translator::reader
