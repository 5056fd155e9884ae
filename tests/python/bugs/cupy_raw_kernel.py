# The finding has the line that the C++ has in this file.
# kind: out-of-bounds
import sys

import cupy as cp

shift = cp.RawKernel(r"""
extern "C" __global__ void shift(const int *in, int *out) {
  out[threadIdx.x] = in[threadIdx.x + 1];  // # <- here
}""", "shift")
shift((1,), (32,), (cp.zeros(33 if "fixed" in sys.argv else 32, cp.int32), cp.empty(32, cp.int32)))
