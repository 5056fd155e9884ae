/* The driver API's calls for EGL. cuda.h declares them; this adds EGL's own types. */
#pragma once

#include "cuda.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
