#pragma once

// The readers of each family of SPIR-V instructions. They take the context's current statement, and those
// that return bool say whether it was one of theirs.

#include "translator/reader/context.hpp"

namespace scoria::translator::reader {

/// Throws unless the module is one of OpenCL kernels, with capabilities and extensions that Scoria takes.
void checkEnvironment(const Binary& binary);

/// Anything with a result that stands outside functions, and the declaration of a function.
void readGlobal(Context& c, const Statement& s);
bool readType(Context& c, const Statement& s);
bool readConstant(Context& c, const Statement& s);
ImageType readImageType(Context& c, const Statement& s);
ir::Value* readLiteralSampler(Context& c, const Statement& s);

/// A variable of the program or the work-group. Its initialiser, which may name it, is read later.
void declareVariable(Context& c, const Statement& s);
void initializeVariable(Context& c, const Statement& s);
/// Gives a Function or a Variable the name and linkage that `id` has.
void readLinkage(Context& c, uint32_t id, std::string& name, ir::Linkage& linkage);

void declareBuiltIn(Context& c, const Statement& s);
ir::Value* builtInValue(Context& c, uint32_t variable);
/// For a lane that `vector` lacks: if it is a built-in variable's value, what OpenCL C gives for such an
/// axis.
ir::Value* absentAxis(Context& c, const ir::Value* vector);
/// Of a private copy, for every use of the variable other than a plain load.
Object builtInAddress(Context& c, uint32_t variable);

void declareFunction(Context& c, const Statement& s);
void readFunction(Context& c, std::span<const Statement> statements);
void readEntryPoints(Context& c, const Binary& binary);

/// Any instruction that neither names a block nor ends one. Throws Unsupported if it is of no family.
void readOperation(Context& c, const Statement& s);
bool readArithmetic(Context& c, const Statement& s);
bool readExpansion(Context& c, const Statement& s);
bool readComposite(Context& c, const Statement& s);
bool readMemory(Context& c, const Statement& s);
bool readSynchronization(Context& c, const Statement& s);
bool readImageOperation(Context& c, const Statement& s);
void readExtended(Context& c, const Statement& s);

/// Float arithmetic with the flags that the options and the current statement's decorations ask for.
ir::Instruction* withFloatFlags(Context& c, ir::Instruction* instruction);

}  // namespace scoria::translator::reader
