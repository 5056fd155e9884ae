# A grid covers only half of what torch.empty has made, and one of PyTorch's operators reads all of it.
# kind: uninitialized
import sys

import torch
import triton
import triton.language as tl


@triton.jit
def ones(out, BLOCK: tl.constexpr):
    tl.store(out + tl.program_id(0) * BLOCK + tl.arange(0, BLOCK), 1.0)


torch.ones(256, device="cuda")  # A pool would hand out these bytes again.
out = torch.empty(256, device="cuda")
ones[(4 if "fixed" in sys.argv else 2,)](out, BLOCK=64)
print(out.sum())  # <- here
