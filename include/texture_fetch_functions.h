/* Older programs include this. All of it is in cuda_runtime.h. */
#pragma once

#include "cuda_runtime.h"
