/* A CUDA source has all that this header stands for without including it. */
#pragma once

#include "cuda_runtime.h"
