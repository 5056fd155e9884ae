// Runs one of PyTorch's CPU kernels on tensors of the CPU device.
#pragma once

#include "library_work.h"

#include <ATen/core/dispatch/Dispatcher.h>

namespace cuweft::pytorch {

// The driver's function, which Python has looked up.
extern abi::SubmitLibraryWork submitWork;

// The kernel runs as a library's work in the current stream, where tools see what it touches. The
// caller waits for it, since only the kernel knows the shapes of its results.
void callOnHost(const c10::OperatorHandle &op, c10::Stack *stack);

} // namespace cuweft::pytorch
