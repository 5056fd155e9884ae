"""PyCUDA: a kernel in CUDA C++ that changes one of NumPy's arrays."""

import numpy as np
import pycuda.autoinit  # noqa: F401
from pycuda.compiler import SourceModule
from pycuda.driver import InOut

module = SourceModule("""
__global__ void twice(float *values) { values[threadIdx.x] *= 2; }
""")

values = np.arange(5, dtype=np.float32)
module.get_function("twice")(InOut(values), block=(5, 1, 1))
print(values)
