"""Numba: each block reverses its part of an array in shared memory."""

import numpy as np
from numba import cuda, int32

THREADS = 64


@cuda.jit
def reverse(data):
    tile = cuda.shared.array(THREADS, int32)
    i, t = cuda.grid(1), cuda.threadIdx.x
    tile[t] = data[i]
    cuda.syncthreads()  # Remove this line, and `cuweft check` finds the race.
    data[i] = tile[THREADS - 1 - t]


data = cuda.to_device(np.arange(256 * THREADS, dtype=np.int32))
reverse[256, THREADS](data)
print(data.copy_to_host()[:4])
