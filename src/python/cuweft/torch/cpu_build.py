"""What torch.cuda needs of torch._C, and only the CUDA build has. Most of it is torch.accelerator by another name."""

from __future__ import annotations

import ctypes
import enum
import functools
import os
import sys
import uuid
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

from .. import toolkit
from ..imports import after

# The numbers of cudaDeviceAttr.
PROPERTIES = {
    "major": 75,
    "minor": 76,
    "multi_processor_count": 16,
    "warp_size": 10,
    "max_threads_per_block": 1,
    "max_threads_per_multi_processor": 39,
    "regs_per_multiprocessor": 82,
    "shared_memory_per_block": 8,
    "shared_memory_per_block_optin": 97,
    "shared_memory_per_multiprocessor": 81,
    "L2_cache_size": 38,
    "clock_rate": 13,
    "memory_clock_rate": 36,
    "memory_bus_width": 37,
    "is_integrated": 18,
    "is_multi_gpu_board": 84,
    "pci_bus_id": 33,
    "pci_device_id": 34,
    "pci_domain_id": 50,
}


def describe(error: int) -> str:
    text = toolkit.runtime().cudaGetErrorString
    text.restype = ctypes.c_char_p
    return str(text(error).decode())


def call(function: str, *arguments: object) -> None:
    if error := getattr(toolkit.runtime(), function)(*arguments):
        toolkit.runtime().cudaGetLastError()
        raise sys.modules["torch"].AcceleratorError(f"CUDA error: {describe(error)}")


def ask(function: str, *arguments: object) -> int:
    answer = ctypes.c_int()
    call(function, ctypes.byref(answer), *arguments)
    return answer.value


@functools.cache
def device_count() -> int:
    """Workers that have been forked count on it being remembered."""
    count = ctypes.c_int()
    return 0 if toolkit.runtime().cudaGetDeviceCount(ctypes.byref(count)) else count.value


def exchange_device(device: int) -> int:
    if device < 0:
        return -1
    sys.modules["torch"].cuda._lazy_init()
    previous = ask("cudaGetDevice")
    call("cudaSetDevice", device)
    return previous


def memory_info(device: int) -> tuple[int, int]:
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    with sys.modules["torch"].cuda.device(device):
        call("cudaMemGetInfo", ctypes.byref(free), ctypes.byref(total))
    return free.value, total.value


class DeviceProperties(SimpleNamespace):
    @classmethod
    def of(cls, device: int) -> DeviceProperties:
        name, identity, memory = ctypes.create_string_buffer(256), ctypes.create_string_buffer(16), ctypes.c_size_t()
        values = {field: ask("cudaDeviceGetAttribute", number, device) for field, number in PROPERTIES.items()}
        toolkit.driver().cuDeviceGetName(name, len(name), device)
        toolkit.driver().cuDeviceGetUuid(identity, device)
        toolkit.driver().cuDeviceTotalMem(ctypes.byref(memory), device)
        title = name.value.decode()
        return cls(
            name=title, gcnArchName=title, total_memory=memory.value, uuid=uuid.UUID(bytes=identity.raw), **values
        )


def stream_class(bindings: Any) -> type:
    class StreamBase(bindings.Stream):  # type: ignore[misc]
        def __new__(cls, priority: int = 0, stream_ptr: int | None = None, **identity: int) -> Any:
            if stream_ptr is not None:
                identity = dict(stream_id=stream_ptr, device_index=ask("cudaGetDevice"), device_type=1)
            return super().__new__(cls, **identity) if identity else super().__new__(cls, "cuda", priority=priority)

        def __init__(self, *_arguments: object, **_options: object) -> None:
            pass

        @property
        def cuda_stream(self) -> int:
            return int(self.stream_id)

        @property
        def priority(self) -> int:
            priority = ctypes.c_int()
            call("cudaStreamGetPriority", ctypes.c_void_p(self.stream_id), ctypes.byref(priority))
            return priority.value

        @staticmethod
        def priority_range() -> tuple[int, int]:
            return 0, -3

    return StreamBase


def event_class(bindings: Any) -> type:
    class EventBase(bindings.Event):  # type: ignore[misc]
        def __new__(cls, enable_timing: bool, blocking: bool, interprocess: bool, external: bool) -> Any:
            if interprocess or external:
                raise NotImplementedError("cuweft lacks interprocess and external events in PyTorch's CPU build")
            return super().__new__(cls, "cuda", enable_timing=enable_timing, blocking=blocking)

        def __init__(self, *_arguments: object, **_options: object) -> None:
            pass

        @property
        def cuda_event(self) -> int:
            return int(self.event_id)

        def elapsed_time(self, end: Any) -> float:
            """The inherited one refuses subclasses."""
            time = ctypes.c_float()
            call("cudaEventElapsedTime", ctypes.byref(time), *map(ctypes.c_void_p, (self.event_id, end.event_id)))
            return time.value

    return EventBase


def refuse_graphs(*_arguments: object, **_options: object) -> None:
    raise NotImplementedError("cuweft lacks CUDA graphs in PyTorch's CPU build")


def complete(bindings: Any, native: ctypes.CDLL) -> None:
    started_in: list[int] = []

    def start() -> None:
        call("cudaFree", None)
        started_in.append(os.getpid())
        generators = tuple(bindings.Generator(f"cuda:{device}") for device in range(device_count()))
        for generator in generators:
            generator.seed()
            native.cuweftUseAsDefault(ctypes.c_void_p(generator._cdata))
        vars(sys.modules["torch.cuda"]).update(
            default_generators=generators, _get_device_properties=DeviceProperties.of
        )

    def current_stream(device: int) -> tuple[int, int, int]:
        stream = bindings._accelerator_getStream(device)
        return stream.stream_id, stream.device_index, stream.device_type

    functions = {
        "init": start,
        "isInBadFork": lambda: started_in not in ([], [os.getpid()]),
        "getArchFlags": lambda: "sm_90",
        "getCompiledVersion": lambda: toolkit.CUDA_MAJOR * 1000,
        "getDeviceCount": device_count,
        "getDevice": lambda: ask("cudaGetDevice"),
        "setDevice": exchange_device,
        "exchangeDevice": exchange_device,
        "maybeExchangeDevice": functools.partial(exchange_device),  # Dynamo tells the two apart by identity.
        "hasPrimaryContext": lambda _device: bool(started_in),
        "canDeviceAccessPeer": lambda device, peer: bool(ask("cudaDeviceCanAccessPeer", device, peer)),
        "synchronize": lambda: call("cudaDeviceSynchronize"),
        "getCurrentStream": current_stream,
        "getCurrentRawStream": lambda device: current_stream(device)[0],
        "getDefaultStream": lambda device: (0, device, 1),
        "getStreamFromExternal": lambda handle, device: (handle, device, 1),
        "setStream": lambda **identity: bindings._accelerator_setStream(bindings.Stream(**identity)),
        "isCurrentStreamCapturing": lambda: bindings._accelerator_getStream(ask("cudaGetDevice")).is_capturing(),
        "getAllocatorBackend": lambda: "cudaMallocAsync",
        "emptyCache": bindings._accelerator_emptyCache,
        "memoryStats": bindings._accelerator_getDeviceStats,
        "resetPeakMemoryStats": bindings._accelerator_resetPeakStats,
        "resetAccumulatedMemoryStats": bindings._accelerator_resetAccumulatedStats,
    }
    vars(bindings).update(
        {f"_cuda_{name}": function for name, function in functions.items()},
        _has_cuda=True,
        _CUDAGraph=type("_CUDAGraph", (), {"__new__": refuse_graphs}),
        _graph_pool_handle=refuse_graphs,
        _CudaDeviceProperties=DeviceProperties,
        _CudaStreamBase=stream_class(bindings),
        _CudaEventBase=event_class(bindings),
        _cudart=SimpleNamespace(
            cudaError=enum.IntEnum("cudaError", {"success": 0}),
            cudaGetErrorString=describe,
            cudaMemGetInfo=memory_info,
            cudaProfilerStart=toolkit.runtime().cudaProfilerStart,
            cudaProfilerStop=toolkit.runtime().cudaProfilerStop,
        ),
        _nvtx=SimpleNamespace(
            rangePushA=lambda name: native.cuweftPushRange(name.encode()),
            rangePop=native.cuweftPopRange,
            markA=lambda name: native.cuweftMark(name.encode()),
        ),
    )


@after("torch")
def complete_package(torch: Any) -> None:
    """The rest of what its C++ does only in the CUDA build."""

    def empty_strided(sizes: Sequence[int], strides: Sequence[int], dtype: Any) -> Any:
        return torch.empty_strided(sizes, strides, dtype=dtype, device="cuda")

    def new_storage(kind: type, *contents: Any, device: Any = None, **options: Any) -> Any:
        if device is None or torch.device(device).type != "cuda":
            return torch._C.StorageBase.__new__(kind, *contents, device=device, **options)
        (given,) = contents or [0]
        make = torch.empty if isinstance(given, int) else torch.tensor
        return make(given, dtype=torch.uint8, device=device).untyped_storage()

    torch.version.cuda = f"{toolkit.CUDA_MAJOR}.0"
    torch.UntypedStorage.__new__ = new_storage
    torch._C._dynamo.guards._empty_strided_cuda = empty_strided
    os.environ["TORCHINDUCTOR_USE_STATIC_CUDA_LAUNCHER"] = "0"
