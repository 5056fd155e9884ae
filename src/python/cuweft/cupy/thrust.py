"""Takes the place of cupy.cuda.thrust, which takes many minutes to build. NumPy sorts instead, in the same order."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

available = True


def get_build_version() -> int:
    return -1


def _array_at(address: int, shape: Sequence[int], dtype: Any) -> Any:
    cupy = sys.modules["cupy"]
    memory = cupy.cuda.UnownedMemory(
        address, int(np.prod(shape)) * np.dtype(dtype).itemsize, None, cupy.cuda.Device().id
    )
    return cupy.ndarray(tuple(shape), dtype, cupy.cuda.MemoryPointer(memory, 0))


def sort(dtype: Any, data: int, _keys: int, shape: Sequence[int]) -> None:
    array = _array_at(data, shape, dtype)
    array.set(np.sort(array.get()))


def argsort(dtype: Any, indexes: int, data: int, _keys: int, shape: Sequence[int]) -> None:
    _array_at(indexes, shape, np.intp).set(np.argsort(_array_at(data, shape, dtype).get(), kind="stable"))


def lexsort(dtype: Any, indexes: int, keys: int, count: int, length: int) -> None:
    _array_at(indexes, [length], np.intp).set(np.lexsort(_array_at(keys, [count, length], dtype).get()))
