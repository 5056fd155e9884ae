// Kernels that mostly compute.
#include "data.cuh"

KERNEL collatz(Data d) {
  unsigned steps = 0;
  for (uint64_t n = rank() + 1; n != 1; ++steps) n = n % 2 ? 3 * n + 1 : n / 2;
  d.counts()[rank()] = steps;
}

KERNEL euclid(Data d) {
  unsigned a = d.keys[rank()] >> (32 - V), b = mix(rank()) >> (32 - V);
  while (b) {
    const unsigned rest = a % b;
    a = b, b = rest;
  }
  d.counts()[rank()] = a;
}

KERNEL isPrime(Data d) {
  const int n = d.keys[rank()] >> (32 - V) | 1;
  int divisor = 3;
  while (divisor * divisor <= n && n % divisor) divisor += 2;
  d.counts()[rank()] = divisor * divisor > n;
}

KERNEL escapeTime(Data d) {
  const float a = rank() * 3 / 512.0f - 2, b = row() * 3 / 512.0f - 1.5f;
  int steps = 0;
  for (float x = 0, y = 0; steps < V && x * x + y * y < 4; ++steps) {
    const float next = x * x - y * y + a;
    y = 2 * x * y + b, x = next;
  }
  d.counts()[row() * 512 + rank()] = steps;
}

KERNEL crcBits(Data d) {
  unsigned crc = ~0u;
  for (int word = 0; word < V; ++word) {
    crc ^= d.keys[word * gridDim.x * blockDim.x + rank()];
    for (int bit = 0; bit < 32; ++bit) crc = crc & 1 ? crc >> 1 ^ 0xedb88320 : crc >> 1;
  }
  d.counts()[rank()] = crc;
}

KERNEL powerModulo(Data d) {
  const uint64_t modulus = d.keys[0] | 0x40000001;
  uint64_t base = mix(rank()), result = 1;
  for (unsigned exponent = d.keys[rank()] >> (32 - V); exponent; exponent /= 2) {
    if (exponent & 1) result = result * base % modulus;
    base = base * base % modulus;
  }
  d.counts()[rank()] = result;
}

KERNEL sortOwnArray(Data d) {
  unsigned own[V];
  for (int i = 0; i < V; ++i) {
    const unsigned key = d.keys[i * gridDim.x * blockDim.x + rank()];
    int at = i;
    for (; at > 0 && own[at - 1] > key; --at) own[at] = own[at - 1];
    own[at] = key;
  }
  d.counts()[rank()] = own[V / 2];
}

KERNEL priceOptions(Data d) {
  for (int k = 0; k < V; ++k) {
    const int i = k * gridDim.x * blockDim.x + rank();
    const float price = 10 + 20 * d.in[i], years = 0.2f + d.in[(8 << 20) + i], spread = 0.3f * sqrtf(years);
    const float upper = (logf(price / 20) + 0.065f * years) / spread;
    d.out[i] = price * erfcf(-upper * 0.7071f) / 2 - 10 * expf(-0.02f * years) * erfcf((spread - upper) * 0.7071f);
  }
}

KERNEL sumDigits(Data d) {
  unsigned sum = 0;
  for (unsigned n = d.keys[rank()] >> rank() % 24; n; n /= V) sum += n % V;
  d.counts()[rank()] = sum;
}

KERNEL attract(Data d) {
  const float4 *bodies = (const float4 *)d.in, own = bodies[rank()];
  float3 pull{};
  for (int other = 0; other < V; ++other) {
    const float4 body = bodies[other];
    const float x = body.x - own.x, y = body.y - own.y, z = body.z - own.z;
    const float inverse = rsqrtf(x * x + y * y + z * z + 0.01f), force = body.w * inverse * inverse * inverse;
    pull.x += force * x, pull.y += force * y, pull.z += force * z;
  }
  ((float4 *)d.out)[rank()] = {pull.x, pull.y, pull.z, 0};
}

KERNEL newtonDouble(Data d) {
  const double cube = 1 + d.in[rank()];
  double root = cube;
  for (int step = 0; step < 4 * V; ++step) root -= (root * root * root - cube) / (3 * root * root);
  ((double *)d.out)[rank()] = root;
}

KERNEL throwDarts(Data d) {
  unsigned state = mix(rank()) | 1, hits = 0;
  const auto next = [&] {
    state ^= state << 13, state ^= state >> 17, state ^= state << 5;
    return state / 4294967296.0f;
  };
  for (int dart = 0; dart < V; ++dart) {
    const float x = next(), y = next();
    hits += x * x + y * y < 1;
  }
  d.counts()[rank()] = hits;
}

KERNEL branchByLane(Data d) {
  unsigned value = d.keys[rank()];
  for (int step = 0; step < 48; ++step) {
    switch ((value >> 9) % V) {
    case 0: value = mix(value); break;
    case 1: value = value * 2654435761u + 12345; break;
    case 2: value = __brev(value) + step; break;
    case 3: value += value / 7 + 1; break;
    case 4: value = mix(value + 4) ^ value; break;
    case 5: value = (value << 7 | value >> 25) + 77; break;
    default: value = value * value + __popc(value);
    }
  }
  d.counts()[rank()] = value;
}

KERNEL sumWaves(Data d) {
  const float x = d.in[rank()];
  float sum = 0;
  for (int wave = 1; wave <= V; ++wave) sum += sinf(wave * x) / wave;
  d.out[rank()] = sum;
}

KERNEL nearestCentre(Data d) {
  const float2 *points = (const float2 *)d.in, own = points[rank()];
  float least = 9;
  int nearest = 0;
  for (int centre = 0; centre < V; ++centre) {
    const float x = points[centre].x - own.x, y = points[centre].y - own.y;
    if (x * x + y * y < least) least = x * x + y * y, nearest = centre;
  }
  d.counts()[rank()] = nearest;
}
