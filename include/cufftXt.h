/* cuFFT with plans that are given by data types. */
#pragma once

#include "cufft.h"
