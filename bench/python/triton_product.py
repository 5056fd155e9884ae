"""A product of matrices of halves with sides of 1,024, on tensor cores."""

import torch
import triton
import triton.language as tl


@triton.jit
def multiply(a, b, product, SIDE: tl.constexpr, TILE: tl.constexpr):
    tile = tl.arange(0, TILE)
    rows, columns = (tl.program_id(0) * TILE + tile)[:, None], (tl.program_id(1) * TILE + tile)[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, SIDE, TILE):
        of_a = tl.load(a + rows * SIDE + start + tile[None, :])
        total = tl.dot(of_a, tl.load(b + (start + tile[:, None]) * SIDE + columns), total)
    tl.store(product + rows * SIDE + columns, total)


a, b = torch.rand(2, 1024, 1024, device="cpu" if triton.knobs.runtime.interpret else "cuda").half()
product = torch.empty_like(a, dtype=torch.float32)
multiply[(16, 16)](a, b, product, SIDE=1024, TILE=64)
assert torch.allclose(product, a.float() @ b.float(), rtol=1e-3)
