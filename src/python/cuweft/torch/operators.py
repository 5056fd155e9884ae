"""The operators that PyTorch chooses for a GPU, and has no CPU kernel for."""

from __future__ import annotations

from typing import Any

Tensor = Any


def install(torch: Any) -> None:
    torch._C._has_cudnn = False
    torch._C._set_cudnn_enabled(False)
    # Attention then takes its plain path.
    for fused in ("flash", "mem_efficient", "cudnn"):
        getattr(torch.backends.cuda, f"enable_{fused}_sdp")(False)
