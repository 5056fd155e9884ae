// What mma and wgmma have in common.
#pragma once

#include "abi/matrix.h"
#include "jit/translate/translator.h"

namespace cuweft::jit {

abi::Element matrixElement(const Translator &t, Type type);

// A product of the mnemonic's shape, whose sizes are powers of two.
abi::MatrixProduct shapeOf(const Translator &t, abi::MatrixProduct::Family family);

} // namespace cuweft::jit
