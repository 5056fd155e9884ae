// Arrays whose element type is chosen at run time, so that one test serves a routine's S, D, C and Z forms.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <library_types.h>
#include <unistd.h>
#include <algorithm>
#include <complex>
#include <functional>
#include <string>
#include "../support.h"

using Number = std::complex<double>;
using Values = std::vector<Number>;
using Type = cudaDataType;

constexpr Type S = CUDA_R_32F, D = CUDA_R_64F, C = CUDA_C_32F, Z = CUDA_C_64F, H = CUDA_R_16F, B = CUDA_R_16BF,
               I8 = CUDA_R_8I, I32 = CUDA_R_32I, I64 = CUDA_R_64I, CH = CUDA_C_16F, CB = CUDA_C_16BF, CI8 = CUDA_C_8I;

#define PICK(t, s, d, c, z, ...) (t == S ? s(__VA_ARGS__) : t == D ? d(__VA_ARGS__) : t == C ? c(__VA_ARGS__) : z(__VA_ARGS__))
// For a routine that has one name for real numbers and another for complex ones.
#define TYPED2(t, prefix, real, complex, ...) \
  PICK(t, prefix##S##real, prefix##D##real, prefix##C##complex, prefix##Z##complex, __VA_ARGS__)
#define TYPED(t, prefix, name, ...) TYPED2(t, prefix, name, name, __VA_ARGS__)

#ifndef STATUS
#define STATUS(...) int(__VA_ARGS__)
#endif
#define SHOW(...) printf("%s: %d\n", #__VA_ARGS__, STATUS(__VA_ARGS__))

// cuBLAS complains of some arguments on stdout.
template <class Call> int quietly(Call call) {
  fflush(stdout);
  const int saved = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const int status = call();
  fflush(stdout);
  dup2(saved, STDOUT_FILENO);
  close(saved);
  return status;
}

inline Type partOf(Type t) { return t == C ? S : t == Z ? D : t == CH ? H : t == CB ? B : t == CI8 ? I8 : t; }
inline bool isComplex(Type t) { return partOf(t) != t; }
inline const char *nameOf(Type t) {
  const char *names[] = {"S", "D", "H", "I8", "C", "Z", "CH", "CI8", "", "", "I32", "", "", "", "B", "CB"};
  return t == I64 ? "I64" : names[t];
}

// Calls visit(T()) with the type of the real and imaginary parts.
template <class Visit> void withPart(Type t, Visit visit) {
  switch (partOf(t)) {
  case S: return visit(float());
  case D: return visit(double());
  case H: return visit(__half());
  case B: return visit(__nv_bfloat16());
  case I8: return visit(int8_t());
  case I32: return visit(int());
  default: return visit(i64());
  }
}

// Values on the host, as the bytes of their type. A real type drops imaginary parts.
struct Host {
  Type type;
  mutable std::vector<char> bytes;

  Host(Type t, const Values &values) : type(t) {
    withPart(t, [&](auto part) {
      for (Number value : values)
        for (int i = 0; i <= isComplex(t); ++i) {
          part = decltype(part)(i ? value.imag() : value.real());
          bytes.insert(bytes.end(), (char *)&part, (char *)(&part + 1));
        }
    });
  }
  template <class T> operator T *() const { return (T *)bytes.data(); }

  Values read() const {
    Values values;
    withPart(type, [&](auto part) {
      for (auto *at = (decltype(part) *)bytes.data(); (char *)at < bytes.data() + bytes.size(); at += 1 + isComplex(type))
        values.push_back({double(at[0]), isComplex(type) ? double(at[1]) : 0});
    });
    return values;
  }
};

// The same on the device.
struct Array {
  Host host;
  Buffer<char> device;

  Array(Type t, const Values &values) : host(t, values), device(host.bytes) {}
  template <class T> operator T *() const { return (T *)device.data; }
  void *at(size_t index) const { return device.data + index * Host(host.type, {0}).bytes.size(); }

  Values read() const {
    host.bytes = device.read();
    return host.read();
  }
};

// Pointers to the members of a batch, which lie `stride` elements apart.
struct Pointers {
  Buffer<void *> device;

  static std::vector<void *> list(const Array &array, size_t stride, int count) {
    std::vector<void *> pointers;
    for (int i = 0; i < count; ++i) pointers.push_back(array.at(i * stride));
    return pointers;
  }
  Pointers(const Array &array, size_t stride, int count) : device(list(array, stride, count)) {}
  template <class T> operator T *() const { return (T *)device.data; }
};

inline Values filled(size_t count, Number value = 0) { return Values(count, value); }

// Small whole numbers, which are real unless the type is complex.
inline Values sample(Type t, size_t count, unsigned seed) {
  const std::vector<double> parts = smallIntegers<double>(2 * count, 4, seed);
  Values values;
  for (size_t i = 0; i < count; ++i) values.push_back({parts[2 * i], isComplex(t) ? parts[2 * i + 1] : 0});
  return values;
}

// Hermitian and positive definite.
inline Values definite(Type t, int n, unsigned seed) {
  Values a = sample(t, n * n, seed);
  for (int j = 0; j < n; ++j)
    for (int i = 0; i <= j; ++i) a[i + j * n] = i == j ? 6.0 * n + 3 * i : conj(a[j + i * n]);
  return a;
}

// To two places. The nudge keeps simple fractions, such as 1/8, from lying where rounding turns.
inline std::string text(double value) {
  char digits[32];
  snprintf(digits, sizeof digits, "%.6g", std::nearbyint(value * 100 + 0.0137) / 100 + 0.0);
  return value != value ? "nan" : digits;
}

inline std::string text(const Values &values) {
  std::string all;
  for (Number value : values) {
    const std::string imaginary = text(value.imag());
    all += ' ' + text(value.real()) + (imaginary == "0" ? "" : (imaginary[0] == '-' ? "" : "+") + imaginary + 'i');
  }
  return all;
}

// Prints a call's status and its results. They are read after the call has been made.
template <class... Results> void show(Type t, const std::string &label, int status, const Results &...results) {
  printf("%s %s: %d", nameOf(t), label.c_str(), status);
  (printf(" |%s", text(results.read()).c_str()), ...);
  printf("\n");
}
