// C++'s operators for a 16-bit type and its pair. See sixteen_bits.inc.

#define __CUWEFT_ARITHMETIC(Type, sign, function)                                                  \
  __CUWEFT_HOST_DEVICE Type operator sign(const Type &a, const Type &b) { return function(a, b); } \
  __CUWEFT_HOST_DEVICE Type &operator sign##=(Type &a, const Type &b) { return a = function(a, b); }

#define __CUWEFT_STEP(Type, sign, step, one)                                                       \
  __CUWEFT_HOST_DEVICE Type &operator sign(Type &a) { return a step one; }                         \
  __CUWEFT_HOST_DEVICE Type operator sign(Type &a, int) {                                          \
    const Type before = a;                                                                         \
    sign a;                                                                                        \
    return before;                                                                                 \
  }

#define __CUWEFT_RELATION(Type, sign, function)                                                    \
  __CUWEFT_HOST_DEVICE bool operator sign(const Type &a, const Type &b) { return function(a, b); }

#define __CUWEFT_OPERATORS(Type, two, compare, divide, one)                                        \
  __CUWEFT_ARITHMETIC(Type, +, __hadd##two)                                                        \
  __CUWEFT_ARITHMETIC(Type, -, __hsub##two)                                                        \
  __CUWEFT_ARITHMETIC(Type, *, __hmul##two)                                                        \
  __CUWEFT_ARITHMETIC(Type, /, divide)                                                             \
  __CUWEFT_STEP(Type, ++, +=, one)                                                                 \
  __CUWEFT_STEP(Type, --, -=, one)                                                                 \
  __CUWEFT_RELATION(Type, ==, compare##eq##two)                                                    \
  __CUWEFT_RELATION(Type, !=, compare##neu##two)                                                   \
  __CUWEFT_RELATION(Type, <, compare##lt##two)                                                     \
  __CUWEFT_RELATION(Type, >, compare##gt##two)                                                     \
  __CUWEFT_RELATION(Type, <=, compare##le##two)                                                    \
  __CUWEFT_RELATION(Type, >=, compare##ge##two)                                                    \
  __CUWEFT_HOST_DEVICE Type operator+(const Type &a) { return a; }                                 \
  __CUWEFT_HOST_DEVICE Type operator-(const Type &a) { return __hneg##two(a); }

#if !defined(__CUWEFT_NO_SCALAR_OPERATORS)
__CUWEFT_OPERATORS(__CUWEFT_SCALAR, , __h, __hdiv, __CUWEFT_NARROW(1))
#endif
#if !defined(__CUWEFT_NO_PAIR_OPERATORS)
__CUWEFT_OPERATORS(__CUWEFT_PAIR, 2, __hb, __h2div, __CUWEFT_NAME(__float2, 2_rn)(1))
#endif

#undef __CUWEFT_OPERATORS
#undef __CUWEFT_RELATION
#undef __CUWEFT_STEP
#undef __CUWEFT_ARITHMETIC
