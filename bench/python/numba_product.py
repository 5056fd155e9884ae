"""A product of matrices with sides of 96, by tiles in shared memory."""

import numpy as np
from numba import cuda, float32

SIDE, TILE = 96, 16


@cuda.jit
def multiply(a, b, product):
    of_a = cuda.shared.array((TILE, TILE), float32)
    of_b = cuda.shared.array((TILE, TILE), float32)
    column, row = cuda.grid(2)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    total = float32(0)
    for start in range(0, SIDE, TILE):
        of_a[y, x] = a[row, start + x]
        of_b[y, x] = b[start + y, column]
        cuda.syncthreads()
        for k in range(TILE):
            total += of_a[y, k] * of_b[k, x]
        cuda.syncthreads()
    product[row, column] = total


a, b = np.random.default_rng(1).random((2, SIDE, SIDE), np.float32)
product = cuda.device_array_like(a)
multiply[(SIDE // TILE,) * 2, (TILE, TILE)](cuda.to_device(a), cuda.to_device(b), product)
assert np.allclose(product.copy_to_host(), a @ b)
