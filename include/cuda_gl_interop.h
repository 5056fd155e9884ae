/* Sharing OpenGL's buffers and textures with CUDA. */
#pragma once

#include "cuweft/runtime/opengl_calls.h"

#include <GL/gl.h>
