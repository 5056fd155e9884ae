"""PyTorch's own operators, streams, memory and queries on the device. pytest runs this under `cuweft run`."""

import copy
import io

import pytest
import torch
import triton
import triton.language as tl
from torch import nn

pytestmark = pytest.mark.filterwarnings("ignore")


@triton.jit
def add_one(x, out, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + at, tl.load(x + at, mask=at < n) + 1, mask=at < n)


def first(result):
    return result[0] if isinstance(result, tuple) else result


@pytest.mark.parametrize(("make", "shape"), [
    (lambda: nn.Sequential(nn.Conv2d(4, 4, 3, groups=4), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2)), (2, 4, 8, 8)),
    (lambda: nn.LSTM(6, 5, 2), (4, 3, 6)),
    (lambda: nn.GRU(6, 5, bidirectional=True), (4, 3, 6)),
    (lambda: nn.TransformerEncoderLayer(8, 2, 16, dropout=0), (5, 2, 8)),
    (lambda: nn.Sequential(nn.RMSNorm(6), nn.Linear(6, 6), nn.GELU()), (3, 6)),
])
@pytest.mark.parametrize("fused", [False, True])
def test_a_model_trains_as_on_the_cpu(make, shape, fused):
    torch.manual_seed(1)
    models, x = {"cpu": make().double()}, torch.randn(shape, dtype=torch.double)
    models["cuda"] = copy.deepcopy(models["cpu"]).cuda()
    for device, model in models.items():
        optimiser = torch.optim.AdamW(model.parameters(), eps=1e-4, **({"fused": True} if fused else {}))
        for _ in range(2):
            first(model(x.to(device))).square().sum().backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimiser.step()
    torch.testing.assert_close(models["cuda"].state_dict(), models["cpu"].state_dict(), check_device=False)


def test_mixed_precision():
    model, scaler = nn.Linear(8, 4).cuda(), torch.amp.GradScaler(init_scale=4)
    optimiser, before = torch.optim.SGD(model.parameters(), 0.1), model.weight.clone()
    with torch.autocast("cuda"):
        logits = model(torch.randn(3, 8, device="cuda"))
        chances = logits.softmax(1)
    assert (logits.dtype, chances.dtype) == (torch.half, torch.float)
    scaler.scale(chances[:, 0].sum()).backward()
    scaler.step(optimiser)
    assert not torch.equal(model.weight, before)


@pytest.mark.parametrize("kind", [torch.half, torch.bfloat16])
def test_halves_are_added_up_as_floats(kind):
    x, bias = torch.ones(4000, 8, dtype=kind, device="cuda"), torch.zeros(8, dtype=kind, device="cuda")
    nn.functional.layer_norm(x, [8], torch.ones_like(bias), bias.requires_grad_()).sum().backward()
    assert bias.grad.tolist() == [4000] * 8
    assert torch.mm(x.T, x, out=x.new_empty(0))[7].tolist() == [4000] * 8
    with pytest.raises(RuntimeError, match="same dtype"):
        x.T @ x.float()


def test_views_share_memory_and_out_is_resized():
    x = torch.arange(12.0, device="cuda").view(3, 4)
    x[:, 1].mul_(10)
    x.t()[0] = torch.tensor([7, 8, 9])
    assert x.tolist() == [[7, 10, 2, 3], [8, 50, 6, 7], [9, 90, 10, 11]]
    out = torch.empty(0, device="cuda")
    assert torch.sum(x, 0, out=out) is out
    assert out.resize_(100)[:4].tolist() == [24, 150, 18, 21]
    assert x[x > 20].tolist() == [50, 90]


def test_mistakes_are_errors():
    x = torch.ones(3, device="cuda")
    with pytest.raises(RuntimeError, match="same device"):
        x + torch.ones(3)
    with pytest.raises(IndexError):
        x[torch.tensor([3])]
    with pytest.raises(TypeError, match="cuda:0"):
        x.numpy()
    with pytest.raises(torch.OutOfMemoryError):
        torch.empty(1 << 44, device="cuda")
    with pytest.raises(NotImplementedError, match="cuweft lacks aten::cudnn_grid_sampler"):
        torch.cudnn_grid_sampler(x.view(1, 1, 1, 3), torch.zeros(1, 1, 1, 2, device="cuda"))
    assert x.sum().item() == 3


def test_the_device_has_random_numbers_of_its_own():
    def draw():
        return torch.randn(4, device="cuda").tolist(), torch.dropout(torch.ones(64, device="cuda"), 0.5, True).tolist()

    torch.manual_seed(3)
    on_host, state, drawn = torch.get_rng_state(), torch.cuda.get_rng_state(), draw()
    assert draw() != drawn
    assert torch.equal(torch.get_rng_state(), on_host)
    torch.cuda.set_rng_state(state)
    assert draw() == drawn
    assert torch.randn(4, device="cuda", generator=torch.Generator("cuda").manual_seed(3)).tolist() == drawn[0]


def test_streams_events_and_pinned_memory():
    host, stream = torch.arange(1000.0).pin_memory(), torch.cuda.Stream()
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    assert host.is_pinned()
    with torch.cuda.stream(stream):
        assert torch.cuda.current_stream() == stream != torch.cuda.default_stream()
        start.record()
        x = host.cuda(non_blocking=True)
        add_one[(4,)](x, x, 1000, 256)
        end.record()
    torch.cuda.current_stream().wait_stream(stream)
    x.record_stream(torch.cuda.current_stream())
    back = (x * 2).to("cpu", non_blocking=True)
    torch.cuda.synchronize()
    assert back[-1] == 2000
    assert end.query()
    assert start.elapsed_time(end) > 0


def test_queries():
    assert torch.cuda.get_device_capability() == (9, 0)
    assert torch.accelerator.current_accelerator().type == "cuda"
    assert torch.cuda.is_bf16_supported()
    assert not torch.backends.cudnn.is_available()
    free, total = torch.cuda.mem_get_info()
    assert 0 < free <= total == torch.cuda.get_device_properties(0).total_memory
    before = torch.cuda.memory_allocated()
    torch.cuda.reset_peak_memory_stats()
    torch.empty(1000, device="cuda")
    assert (torch.cuda.memory_allocated(), torch.cuda.max_memory_allocated()) == (before, before + 4096)
    torch.cuda.empty_cache()
    with torch.cuda.nvtx.range("range"):
        assert "CPU" in torch.cuda.get_device_name()


def test_a_second_device():
    x = torch.arange(4.0, device="cuda:1")
    assert (x * 2).device == x.device
    assert (x.to("cuda:0") + 1).tolist() == [1, 2, 3, 4]
    with pytest.raises(RuntimeError, match="same device"):
        x + x.to("cuda:0")


def test_saving_and_loading():
    file = io.BytesIO()
    torch.save(torch.arange(3, device="cuda"), file)
    loaded = torch.load(io.BytesIO(file.getvalue()))
    assert (loaded.device.type, loaded.tolist()) == ("cuda", [0, 1, 2])


def test_a_loader_with_workers():
    torch.ones(1, device="cuda")
    batches = torch.utils.data.DataLoader(torch.arange(8), batch_size=4, num_workers=1, pin_memory=True)
    assert [batch.cuda(non_blocking=True).sum().item() for batch in batches] == [6, 22]


def test_compile_with_an_operator_of_the_users():
    @torch.library.triton_op("tests::add_one", mutates_args=())
    def operator(x: torch.Tensor) -> torch.Tensor:
        out = torch.empty_like(x)
        torch.library.wrap_triton(add_one)[(triton.cdiv(x.numel(), 64),)](x, out, x.numel(), 64)
        return out

    operator.register_autograd(lambda _context, gradient: gradient)

    def loss(x, weights):
        return (operator(x) @ weights).softmax(1).square().sum()

    x, weights = torch.randn(16, 32, device="cuda", requires_grad=True), torch.randn(32, 8, device="cuda")
    plain, compiled = loss(x, weights), torch.compile(loss, fullgraph=True)(x, weights)
    torch.testing.assert_close(compiled, plain)
    torch.testing.assert_close(torch.autograd.grad(compiled, x), torch.autograd.grad(plain, x))
