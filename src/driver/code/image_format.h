// Tells what kind of image a program has given us, and finds the PTX in it.
#pragma once

#include <cuda.h>

#include <string_view>

namespace cuweft::driver {

struct ImageContents {
  CUresult result = CUDA_SUCCESS;
  std::string_view cause; // Of a failure.
  std::string_view ptx;
};

ImageContents contentsOf(std::string_view image);

// For an image whose length we are not told.
ImageContents contentsAt(const char *image);

} // namespace cuweft::driver
