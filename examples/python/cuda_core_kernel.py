"""cuda.core and cuda.bindings: compile a kernel, launch it, and copy its result with the runtime."""

import numpy as np
from cuda.bindings import runtime
from cuda.core import Device, LaunchConfig, Program, launch

SOURCE = 'extern "C" __global__ void squares(int *out) { out[threadIdx.x] = threadIdx.x * threadIdx.x; }'

device = Device()
device.set_current()
stream = device.create_stream()
kernel = Program(SOURCE, code_type="c++").compile("cubin").get_kernel("squares")

result = np.zeros(5, np.int32)
memory = device.allocate(result.nbytes, stream=stream)
launch(stream, LaunchConfig(grid=1, block=result.size), kernel, memory)
stream.sync()
(error,) = runtime.cudaMemcpy(result, int(memory.handle), result.nbytes, runtime.cudaMemcpyKind.cudaMemcpyDefault)
print(error.name, result)
