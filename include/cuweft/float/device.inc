// What a 16-bit type and its pair can do in device code alone. See sixteen_bits.inc.

#define __CUWEFT_FMA(Type, two, lanes)                                                             \
  __CUWEFT_DEVICE_INLINE Type __hfma##two(Type a, Type b, Type c) {                                \
    typedef __CUWEFT_NATIVE Native __attribute__((vector_size(2 * lanes)));                        \
    return __cuweft::bitCast<Type>(__builtin_elementwise_fma(__cuweft::bitCast<Native>(a),       \
                                                              __cuweft::bitCast<Native>(b),       \
                                                              __cuweft::bitCast<Native>(c)));     \
  }                                                                                                \
  __CUWEFT_DEVICE_INLINE Type __hfma##two##_sat(Type a, Type b, Type c) {                          \
    return __cuweft::saturated(__hfma##two(a, b, c));                                              \
  }                                                                                                \
  __CUWEFT_DEVICE_INLINE Type __hfma##two##_relu(Type a, Type b, Type c) {                         \
    return __hmax##two##_nan(__hfma##two(a, b, c), Type());                                        \
  }

__CUWEFT_FMA(__CUWEFT_SCALAR, , 1)
__CUWEFT_FMA(__CUWEFT_PAIR, 2, 2)
#undef __CUWEFT_FMA

// Each pair is a complex number.
__CUWEFT_DEVICE_INLINE __CUWEFT_PAIR __hcmadd(__CUWEFT_PAIR a, __CUWEFT_PAIR b, __CUWEFT_PAIR c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define __CUWEFT_MATH(name, value)                                                                 \
  __CUWEFT_DEVICE_INLINE __CUWEFT_SCALAR h##name(__CUWEFT_SCALAR argument) {                       \
    const float a = __CUWEFT_WIDEN(argument);                                                      \
    return value;                                                                                  \
  }                                                                                                \
  __CUWEFT_DEVICE_INLINE __CUWEFT_PAIR h2##name(__CUWEFT_PAIR a) {                                 \
    return {h##name(a.x), h##name(a.y)};                                                           \
  }

// NVIDIA's results are rounded correctly. Those of a float are too, unless one is all but a tie.
#define __CUWEFT_ROUNDED_MATH(name)                                                                \
  __device__ __attribute__((noinline, cold, nodebug)) inline __CUWEFT_SCALAR __CUWEFT_NAME(        \
      __cuweft_, _##name)(double a) {                                                              \
    return __CUWEFT_NAME(__double2, )(name(a));                                                    \
  }                                                                                                \
  __CUWEFT_MATH(name, ({                                                                           \
    const float near = name##f(a);                                                                 \
    const __CUWEFT_SCALAR less = __CUWEFT_NARROW(near * 0.9999995f);                               \
    const __CUWEFT_SCALAR more = __CUWEFT_NARROW(near * 1.0000005f);                               \
    __hne(less, more) ? __CUWEFT_NAME(__cuweft_, _##name)(a) : less;                               \
  }))

__CUWEFT_MATH(ceil, __CUWEFT_NARROW(ceilf(a)))
__CUWEFT_MATH(floor, __CUWEFT_NARROW(floorf(a)))
__CUWEFT_MATH(rint, __CUWEFT_NARROW(rintf(a)))
__CUWEFT_MATH(trunc, __CUWEFT_NARROW(truncf(a)))
__CUWEFT_MATH(rcp, __CUWEFT_NARROW(1 / a))
__CUWEFT_MATH(sqrt, __CUWEFT_NARROW(sqrtf(a)))
__CUWEFT_MATH(rsqrt, __CUWEFT_NARROW(rsqrtf(a)))
__CUWEFT_MATH(log2, __CUWEFT_NARROW(log2f(a)))
__CUWEFT_MATH(tanh, __CUWEFT_NARROW(tanhf(a)))
__CUWEFT_MATH(tanh_approx, __CUWEFT_NARROW(__tanhf(a)))
__CUWEFT_ROUNDED_MATH(exp)
__CUWEFT_ROUNDED_MATH(exp2)
__CUWEFT_ROUNDED_MATH(exp10)
__CUWEFT_ROUNDED_MATH(log)
__CUWEFT_ROUNDED_MATH(log10)
__CUWEFT_ROUNDED_MATH(sin)
__CUWEFT_ROUNDED_MATH(cos)
#undef __CUWEFT_ROUNDED_MATH
#undef __CUWEFT_MATH

// These move the bits as the integer of the same size would.
#define __CUWEFT_SHUFFLE(Type, Word, name, Lane)                                                   \
  __CUWEFT_DEVICE_INLINE Type name##_sync(unsigned members, Type value, Lane lane,                 \
                                          int width = 32) {                                        \
    const unsigned word = __cuweft::bitCast<Word>(value);                                         \
    return __cuweft::bitCast<Type, Word>(name##_sync(members, word, lane, width));                \
  }                                                                                                \
  __CUWEFT_DEVICE_INLINE Type name(Type value, Lane lane, int width = 32) {                        \
    return name##_sync(__activemask(), value, lane, width);                                        \
  }

#define __CUWEFT_SHUFFLES(...)                                                                        \
  __CUWEFT_SHUFFLE(__VA_ARGS__, __shfl, int)                                                       \
  __CUWEFT_SHUFFLE(__VA_ARGS__, __shfl_xor, int)                                                   \
  __CUWEFT_SHUFFLE(__VA_ARGS__, __shfl_up, unsigned)                                               \
  __CUWEFT_SHUFFLE(__VA_ARGS__, __shfl_down, unsigned)

__CUWEFT_SHUFFLES(__CUWEFT_SCALAR, unsigned short)
__CUWEFT_SHUFFLES(__CUWEFT_PAIR, unsigned)

#undef __CUWEFT_SHUFFLES
#undef __CUWEFT_SHUFFLE

#define __CUWEFT_ATOMIC_ADD(Type, Word, kind, ptxType, add)                                        \
  __CUWEFT_REPLACEABLE __CUWEFT_DEVICE_INLINE Type atomicAdd(Type *address, Type value) {                               \
    Word before;                                                                                   \
    if (__CUWEFT_ARCH_AT_LEAST(700) && __CUWEFT_ARCH_AT_LEAST(__CUWEFT_COMPUTES_FROM_ARCH)) {                      \
      asm volatile("atom.add.noftz." ptxType " %0, [%1], %2;"                                      \
                   : "=" kind(before)                                                              \
                   : "l"(address), kind(__cuweft::bitCast<Word>(value))                           \
                   : "memory");                                                                    \
      return __cuweft::bitCast<Type>(before);                                                     \
    }                                                                                              \
    for (Word *const word = reinterpret_cast<Word *>(address);;) {                                 \
      before = *static_cast<volatile Word *>(word);                                                \
      const Type sum = add(__cuweft::bitCast<Type>(before), value);                               \
      if (__atomic_compare_exchange_n(word, &before, __cuweft::bitCast<Word>(sum), true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))                        \
        return __cuweft::bitCast<Type>(before);                                                   \
    }                                                                                              \
  }

__CUWEFT_ATOMIC_ADD(__CUWEFT_SCALAR, unsigned short, "h", __CUWEFT_PTX_TYPE, __hadd_rn)
__CUWEFT_ATOMIC_ADD(__CUWEFT_PAIR, unsigned, "r", __CUWEFT_PTX_TYPE "x2", __hadd2_rn)
#undef __CUWEFT_ATOMIC_ADD
