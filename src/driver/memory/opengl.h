// The objects of the calling thread's OpenGL context. OpenGL is found in the running program, so
// the driver builds and runs without it. All of this fails if the thread has no such context.
#pragma once

#include "driver/memory/array.h"

namespace cuweft::driver::opengl {

void requireContext();

size_t bufferBytes(unsigned buffer);
void readBuffer(unsigned buffer, const cpu::Memory &to);
void writeBuffer(unsigned buffer, const cpu::Memory &from);

// A texture or a renderbuffer.
class Image {
public:
  Image(unsigned name, unsigned target);

  // Of its first level.
  const CUDA_ARRAY3D_DESCRIPTOR &descriptor() const { return descriptor_; }
  unsigned levelCount() const { return levelCount_; }

  void read(int level, const Array &to) const;
  void write(int level, const Array &from) const;

private:
  class Texture;
  void describe(unsigned texture);

  unsigned name_, target_;
  CUDA_ARRAY3D_DESCRIPTOR descriptor_ = {};
  unsigned levelCount_ = 0;
  // How OpenGL is to lay out the texels that it hands over.
  unsigned pixelFormat_ = 0, channelType_ = 0;
};

} // namespace cuweft::driver::opengl
