// A 16-bit type and its pair. See sixteen_bits.inc.

struct __CUWEFT_SCALAR;

// Defined in conversions.inc.
__CUWEFT_HOST_DEVICE float __CUWEFT_WIDEN(__CUWEFT_SCALAR value);

struct __align__(2) __CUWEFT_SCALAR {
  __CUWEFT_SCALAR() = default;

  __CUWEFT_HOST_DEVICE_INLINE constexpr __CUWEFT_SCALAR(const __CUWEFT_SCALAR_RAW &raw)
      : __x(raw.x) {}

  __CUWEFT_HOST_DEVICE_INLINE __CUWEFT_SCALAR &operator=(const __CUWEFT_SCALAR_RAW &raw) {
    __x = raw.x;
    return *this;
  }

  __CUWEFT_HOST_DEVICE_INLINE volatile __CUWEFT_SCALAR &
  operator=(const volatile __CUWEFT_SCALAR_RAW &raw) volatile {
    __x = raw.x;
    return *this;
  }

  __CUWEFT_HOST_DEVICE_INLINE volatile __CUWEFT_SCALAR &
  operator=(const __CUWEFT_SCALAR_RAW &raw) volatile {
    __x = raw.x;
    return *this;
  }

  __CUWEFT_HOST_DEVICE_INLINE operator __CUWEFT_SCALAR_RAW() const { return {__x}; }
  __CUWEFT_HOST_DEVICE_INLINE operator __CUWEFT_SCALAR_RAW() const volatile { return {__x}; }

#if !defined(__CUWEFT_NO_CONVERSIONS)
#define __CUWEFT_CONVERT_FROM(Number)                                                              \
  __CUWEFT_HOST_DEVICE_INLINE __CUWEFT_SCALAR(Number value);                                       \
  __CUWEFT_HOST_DEVICE_INLINE __CUWEFT_SCALAR &operator=(Number value) {                           \
    return *this = __CUWEFT_SCALAR(value);                                                         \
  }
#define __CUWEFT_CONVERT_TO(Integer) __CUWEFT_HOST_DEVICE_INLINE operator Integer() const;

  __CUWEFT_CONVERT_FROM(float)
  __CUWEFT_CONVERT_FROM(double)
  __CUWEFT_INTEGER_TYPES(__CUWEFT_CONVERT_FROM)
  __CUWEFT_INTEGER_TYPES(__CUWEFT_CONVERT_TO)
  __CUWEFT_CHARACTER_TYPES(__CUWEFT_CONVERT_TO)

#undef __CUWEFT_CONVERT_TO
#undef __CUWEFT_CONVERT_FROM

  __CUWEFT_HOST_DEVICE_INLINE operator float() const { return __CUWEFT_WIDEN(*this); }
  __CUWEFT_HOST_DEVICE_INLINE constexpr operator bool() const { return (__x & 0x7fff) != 0; }

  // Each 16-bit type converts explicitly to the other.
#if defined(__CUWEFT_FROM_HALF)
  __CUWEFT_HOST_DEVICE_INLINE explicit __CUWEFT_SCALAR(__half value)
      : __CUWEFT_SCALAR(__half2float(value)) {}
#else
  template <class Other, class = typename Other::__IsBfloat16>
  __CUWEFT_HOST_DEVICE_INLINE explicit __CUWEFT_SCALAR(Other value)
      : __CUWEFT_SCALAR(__bfloat162float(value)) {}
#endif
#endif

#if defined(__CUWEFT_FROM_HALF)
  using __IsBfloat16 = void;
#endif

protected:
  unsigned short __x;
};

struct __align__(4) __CUWEFT_PAIR {
  __CUWEFT_PAIR() = default;

  __CUWEFT_HOST_DEVICE_INLINE constexpr __CUWEFT_PAIR(const __CUWEFT_SCALAR &low,
                                                      const __CUWEFT_SCALAR &high)
      : x(low), y(high) {}

  __CUWEFT_HOST_DEVICE_INLINE constexpr __CUWEFT_PAIR(const __CUWEFT_PAIR_RAW &raw)
      : x(__CUWEFT_SCALAR_RAW{raw.x}), y(__CUWEFT_SCALAR_RAW{raw.y}) {}

  __CUWEFT_HOST_DEVICE_INLINE operator __CUWEFT_PAIR_RAW() const {
    return __cuweft::bitCast<__CUWEFT_PAIR_RAW>(*this);
  }

  __CUWEFT_SCALAR x, y;
};
