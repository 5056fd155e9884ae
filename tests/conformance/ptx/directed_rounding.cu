// Directed rounding where it is hardest: at cancellation, and at both ends of the range.
#include "../support.h"

#define MODES(F, name, rest) F(name ".rn" rest); F(name ".rz" rest); F(name ".rm" rest); F(name ".rp" rest)
#define OPERATIONS(F, type)                  \
  MODES(F, "add", type " %0, %1, %3");       \
  MODES(F, "mul", type " %0, %1, %2");       \
  MODES(F, "fma", type " %0, %1, %2, %3");   \
  MODES(F, "div", type " %0, %3, %2");       \
  MODES(F, "rcp", type " %0, %1");           \
  MODES(F, "sqrt", type " %0, %3")
#define FLOAT(text) PTX(float, "f", text, "f"(a), "f"(b), "f"(c))
#define DOUBLE(text) PTX(double, "d", text, "d"(a), "d"(b), "d"(c))
#define NARROW(text) PTX(float, "f", text, "d"(a), "d"(b), "d"(c))

__global__ void floats(Log log, const Triple<float> *in) {
  const auto [a, b, c] = in[threadId()];
  OPERATIONS(FLOAT, ".f32");
  OPERATIONS(FLOAT, ".ftz.f32");
}

__global__ void doubles(Log log, const Triple<double> *in) {
  const auto [a, b, c] = in[threadId()];
  OPERATIONS(DOUBLE, ".f64");
  MODES(NARROW, "cvt", ".f32.f64 %0, %3");
  MODES(NARROW, "cvt", ".ftz.f32.f64 %0, %3");
}

// The product lies near one of the exponents, and the addend near the product.
template <class T> std::vector<Triple<T>> hardTriples(int digits, std::vector<int> exponents) {
  const std::vector<unsigned> words = randomWords(2048 * 20, digits);
  const unsigned *word = words.data();
  const auto number = [&](int exponent) {
    const u64 random = u64(word[0]) << 32 | word[1], ones = ~0ull;
    const u64 patterns[] = {random, random << 48, ones, ones << (64 - digits + word[0] % 3), 0, 1ull << (64 - digits)};
    const u64 fraction = (patterns[word[2] % 6] | 1ull << 63) >> (64 - digits);
    const T sign = word[3] >> 31 ? -1 : 1;
    word += 4;
    return sign * std::ldexp(T(fraction), exponent - digits + 1);
  };
  std::vector<Triple<T>> triples;
  for (int i = 0; i < 2048; ++i) {
    const int exponent = exponents[*word++ % exponents.size()], first = i % 2 ? exponent / 2 : int(*word++ % 3) - 1;
    const T a = number(first), b = number(exponent - first);
    const int distances[] = {0, 1, -1, 2, -digits, -digits - 1, -2 * digits, digits};
    const T c = number(exponent + distances[*word++ % 8]);
    triples.push_back({a, b, i % 5 ? c : -(a * b)});
  }
  return triples;
}

int main() {
  runLogged(floats, 16, 128, Buffer<Triple<float>>(hardTriples<float>(24, {-151, -140, -128, -127, -127, -126, -110, 0, 126, 127, 128})));
  runLogged(doubles, 16, 128, Buffer<Triple<double>>(hardTriples<double>(53, {-1076, -1050, -1023, -1022, -1010, -980, -901, -127, 0, 1022, 1023, 1024})));
}
