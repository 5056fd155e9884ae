/* cudaCreateChannelDesc<T>(): the format of an array or texture whose elements are T. */
#pragma once

#include "cuda_runtime_api.h"

#ifdef __cplusplus

namespace __cuweft {

inline cudaChannelFormatDesc channels(int count, int bits, cudaChannelFormatKind kind) {
  return cudaCreateChannelDesc(bits, count > 1 ? bits : 0, count > 2 ? bits : 0,
                               count > 3 ? bits : 0, kind);
}

} // namespace __cuweft

/* Any other type has no format, and the call that is given it fails. */
template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return __cuweft::channels(1, 0, cudaChannelFormatKindNone);
}

#define __CUWEFT_CHANNELS(T, count, kind)                                                          \
  template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<T>() {                            \
    return __cuweft::channels(count, 8 * sizeof(T) / count, kind);                                 \
  }
#define __CUWEFT_FORMATS(T, vector, kind)                                                          \
  __CUWEFT_CHANNELS(T, 1, cudaChannelFormatKind##kind)                                             \
  __CUWEFT_CHANNELS(vector##1, 1, cudaChannelFormatKind##kind)                                     \
  __CUWEFT_CHANNELS(vector##2, 2, cudaChannelFormatKind##kind)                                     \
  __CUWEFT_CHANNELS(vector##4, 4, cudaChannelFormatKind##kind)

__CUWEFT_CHANNELS(char, 1,
                  char(-1) < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned)
__CUWEFT_FORMATS(signed char, char, Signed)
__CUWEFT_FORMATS(unsigned char, uchar, Unsigned)
__CUWEFT_FORMATS(short, short, Signed)
__CUWEFT_FORMATS(unsigned short, ushort, Unsigned)
__CUWEFT_FORMATS(int, int, Signed)
__CUWEFT_FORMATS(unsigned int, uint, Unsigned)
__CUWEFT_FORMATS(float, float, Float)

#undef __CUWEFT_FORMATS
#undef __CUWEFT_CHANNELS

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return __cuweft::channels(1, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return __cuweft::channels(2, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return __cuweft::channels(4, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescNV12() {
  return __cuweft::channels(3, 8, cudaChannelFormatKindNV12);
}

/* For the kinds that fix their own channels, such as cudaChannelFormatKindUnsignedNormalized8X4. */
template <cudaChannelFormatKind Kind> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  switch (Kind) {
#define __CUWEFT_PACKED_FORMAT(kind, format, x, y, z, w)                                           \
  case cudaChannelFormatKind##kind: return cudaCreateChannelDesc(x, y, z, w, Kind);
#include "cuweft/runtime/packed_formats.inc"
#undef __CUWEFT_PACKED_FORMAT
  default: return cudaCreateChannelDesc<void>();
  }
}

#endif
