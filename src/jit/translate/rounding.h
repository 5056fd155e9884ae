// Float arithmetic in every rounding mode, on a CPU that only ever rounds to nearest. Each
// operation finds on which side of the nearest float the exact result lies, and steps if it must.
#pragma once

#include "jit/translate/expr.h"

namespace cuweft::jit {

// On f32 or f64.
Expr add(Expr a, Expr b, Rounding rounding);
Expr multiply(Expr a, Expr b, Rounding rounding);
Expr multiplyAdd(Expr a, Expr b, Expr c, Rounding rounding);
Expr divide(Expr a, Expr b, Rounding rounding);
Expr squareRoot(Expr x, Rounding rounding);

// A narrow float becomes an f32, exactly. An f32 or an f64 stays as it is.
Expr widen(Expr x);
// Between any two float types. The 8-bit ones only round to nearest, and saturate.
Expr convertFloat(Expr x, Type type, Rounding rounding);
Expr convertInteger(Expr x, Type type, Rounding rounding);

// A subnormal of any float type becomes a zero of its sign.
Expr flushToZero(Expr x);
double largestFinite(Type type);
// A NaN becomes the one that a GPU makes.
Expr canonicalNan(Expr x);

} // namespace cuweft::jit
