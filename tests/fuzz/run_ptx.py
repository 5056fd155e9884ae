#!/usr/bin/env python3
"""run_ptx.py DRIVER BLOCKS: loads the PTX on stdin and runs its kernel k. Prints the result and the log."""

import ctypes
import signal
import sys

ERROR_LOG_BUFFER, ERROR_LOG_BUFFER_SIZE = 5, 6
THREADS = 32


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # As in a C program.
    cuda = ctypes.CDLL(sys.argv[1])
    log = ctypes.create_string_buffer(1000)
    options = (ctypes.c_int * 2)(ERROR_LOG_BUFFER, ERROR_LOG_BUFFER_SIZE)
    values = (ctypes.c_void_p * 2)(ctypes.addressof(log), len(log))
    context, module, kernel, data = (ctypes.c_void_p() for _ in range(4))
    arguments = (ctypes.c_void_p * 1)(ctypes.addressof(data))
    word = ctypes.c_uint()
    result = (
        cuda.cuInit(0)
        or cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
        or cuda.cuCtxSetCurrent(context)
        or cuda.cuMemAlloc_v2(ctypes.byref(data), ctypes.c_size_t(4))
        or cuda.cuMemsetD32_v2(data, 0, ctypes.c_size_t(1))
        or cuda.cuModuleLoadDataEx(ctypes.byref(module), sys.stdin.buffer.read(), 2, options, values)
        or cuda.cuModuleGetFunction(ctypes.byref(kernel), module, b"k")
        or cuda.cuLaunchKernel(kernel, int(sys.argv[2]), 1, 1, THREADS, 1, 1, 0, None, arguments, None)
        or cuda.cuMemcpyDtoH_v2(ctypes.byref(word), data, ctypes.c_size_t(4))
    )
    name = ctypes.c_char_p()
    cuda.cuGetErrorName(result, ctypes.byref(name))
    print((name.value or b"").decode(), log.value.decode() if result else word.value)


if __name__ == "__main__":
    main()
