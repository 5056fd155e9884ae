"""A grid's barrier, halves and bfloat16, which need CUDA C++ linked in, and one of PyTorch's tensors. Derived."""
import numpy as np
import torch
from numba import cuda
from numba.cuda.bf16 import bfloat16


@cuda.jit
def rotate(data):
    i = cuda.grid(1)
    value = data[(i + 1) % data.size]
    cuda.cg.this_grid().sync()
    data[i] = value


@cuda.jit
def narrow(halves, out):
    out[0] = halves[0] + halves[1] if halves[0] < halves[1] else halves[0]
    out[1] = bfloat16(257.0) * bfloat16(2.0)
    out[2] = cuda.activemask() if cuda.laneid else -1


data = torch.arange(128, device="cuda")
rotate[4, 32](data)
print(data[[0, 31, 127]].tolist())
out = np.zeros(3, np.float32)
narrow[1, 1](np.array([0.5, 2], np.float16), out)
print(out.tolist())
