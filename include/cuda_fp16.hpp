// Some projects include this name, under which NVIDIA keeps the definitions of cuda_fp16.h.
#pragma once

#include <cuda_fp16.h>
