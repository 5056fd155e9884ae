"""What PyTorch chooses for a tensor on a GPU, and has no CPU kernel for. Here it is made of other operators."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor


def biased(gates: Tensor, bias: Tensor | None) -> Tensor:
    return gates if bias is None else gates + bias


def lstm_cell(
    of_input: Tensor,
    of_hidden: Tensor,
    cell: Tensor,
    input_bias: Tensor | None = None,
    hidden_bias: Tensor | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    admit, forget, candidate, emit = (biased(of_input, input_bias) + biased(of_hidden, hidden_bias)).chunk(4, 1)
    cell = forget.sigmoid() * cell + admit.sigmoid() * candidate.tanh()
    return emit.sigmoid() * cell.tanh(), cell, cell.new_empty(0)


def gru_cell(
    of_input: Tensor,
    of_hidden: Tensor,
    state: Tensor,
    input_bias: Tensor | None = None,
    hidden_bias: Tensor | None = None,
) -> tuple[Tensor, Tensor]:
    given, kept = biased(of_input, input_bias).chunk(3, 1), biased(of_hidden, hidden_bias).chunk(3, 1)
    reset, update = (given[0] + kept[0]).sigmoid(), (given[1] + kept[1]).sigmoid()
    candidate = (given[2] + reset * kept[2]).tanh()
    return candidate + update * (state - candidate), state.new_empty(0)


def widening(into: Callable[..., Tensor]) -> Callable[[Tensor, int, bool], Tensor]:
    """Only a GPU's softmax makes floats of halves."""

    def softmax(values: Tensor, axis: int, widens: bool) -> Tensor:
        values = values.float() if widens else values
        return into(values, axis, False, out=values.new_empty(values.shape))

    return softmax


def narrowing(into: Callable[..., Tensor], out: str) -> Callable[[Tensor, Tensor, int, torch.dtype], Tensor]:
    def backward(gradient: Tensor, result: Tensor, axis: int, wanted: torch.dtype) -> Tensor:
        return into(gradient, result, axis, result.dtype, **{out: result.new_empty(result.shape)}).to(wanted)

    return backward


# The kernels stay for as long as it does.
LIBRARY = torch.library.Library("aten", "IMPL")


def install() -> None:
    # Autograd then follows the operators inside, and needs no kernel for the way back.
    for key in ("CUDA", "AutogradCUDA"):
        LIBRARY.impl("_thnn_fused_lstm_cell", lstm_cell, key)
        LIBRARY.impl("_thnn_fused_gru_cell", gru_cell, key)
    for name, out in {"_softmax": "grad_input", "_log_softmax": "out"}.items():
        LIBRARY.impl(name, widening(getattr(torch.ops.aten, name).out), "CUDA")
        LIBRARY.impl(
            f"{name}_backward_data", narrowing(getattr(torch.ops.aten, f"{name}_backward_data").out, out), "CUDA"
        )
    for name in ("_use_cudnn_ctc_loss", "_use_cudnn_ctc_loss.Tensor"):
        LIBRARY.impl(name, lambda *_arguments: False, "CUDA")

    vars(torch._C)["_has_cudnn"] = False
    torch.backends.cudnn.enabled = False
    # Attention then takes its plain path.
    for fused in ("flash", "mem_efficient", "cudnn"):
        getattr(torch.backends.cuda, f"enable_{fused}_sdp")(False)
