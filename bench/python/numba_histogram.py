"""A histogram of 65,536 bytes, with a thread for each."""

import numpy as np
from numba import cuda


@cuda.jit
def count(values, bins):
    cuda.atomic.add(bins, values[cuda.grid(1)], 1)


values = np.random.default_rng(1).integers(256, size=1 << 16, dtype=np.uint8)
bins = cuda.to_device(np.zeros(256, np.int32))
count[values.size // 256, 256](cuda.to_device(values), bins)
assert (bins.copy_to_host() == np.bincount(values)).all()
