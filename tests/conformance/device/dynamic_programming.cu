// The three-way minimum and maximum intrinsics, over edge operands.
#include "../support.h"

#define EACH_TYPE(name)               \
  RECORD(name##_s32(a, b, c));        \
  RECORD(name##_u32(a, b, c));        \
  RECORD(name##_s16x2(a, b, c));      \
  RECORD(name##_u16x2(a, b, c));      \
  RECORD(name##_s32_relu(a, b, c));   \
  RECORD(name##_s16x2_relu(a, b, c))
#define EACH_FORM(best)                            \
  EACH_TYPE(__vi##best##3);                        \
  EACH_TYPE(__viadd##best);                        \
  RECORD(__vi##best##_s32_relu(a, b));             \
  RECORD(__vi##best##_s16x2_relu(a, b));           \
  RECORD(__vib##best##_s32(a, b, &high));          \
  RECORD(__vib##best##_u32(a, b, &low));           \
  RECORD(2 * high + low);                          \
  RECORD(__vib##best##_s16x2(a, b, &high, &low));  \
  RECORD(2 * high + low);                          \
  RECORD(__vib##best##_u16x2(a, b, &high, &low));  \
  RECORD(2 * high + low)

__global__ void extremes(Log log, const Triple<unsigned> *in) {
  const auto [a, b, c] = in[threadId()];
  bool high, low;
  EACH_FORM(min);
  EACH_FORM(max);
  RECORD(__byte_perm(a, b, c));
}

int main() { sweep(extremes, edgeWords()); }
