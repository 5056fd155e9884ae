/* cuFFT with callbacks, several devices, and plans that are given by data types. */
#pragma once

#include "cufft.h"
