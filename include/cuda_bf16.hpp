// Some projects include this name, under which NVIDIA keeps the definitions of cuda_bf16.h.
#pragma once

#include <cuda_bf16.h>
