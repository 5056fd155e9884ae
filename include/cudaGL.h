/* The driver API's calls for OpenGL. cuda.h declares them; this adds OpenGL's own types. */
#pragma once

#include "cuda.h"

#include <GL/gl.h>
