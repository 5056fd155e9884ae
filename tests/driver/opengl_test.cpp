// Sharing buffers and images with Mesa's software renderer, which needs no display through EGL.
#include "support.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <cuda_runtime_api.h>
#include <cuweft/runtime/opengl_calls.h>

#include <array>
#include <numeric>
#include <span>
#include <vector>

namespace {

using Words = std::array<unsigned, 24>;

Words counting(unsigned first) {
  Words words = {};
  std::iota(words.begin(), words.end(), first);
  return words;
}

class OpenGlTest : public DriverTest {
protected:
  void SetUp() override {
    DriverTest::SetUp();
    display_ = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    ASSERT_TRUE(eglInitialize(display_, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API));
    makeCurrent(eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr));
  }

  void TearDown() override {
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    DriverTest::TearDown();
  }

  void makeCurrent(EGLContext rendering) {
    ASSERT_TRUE(eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, rendering));
  }

  // Maps an image, and swaps the first row of one of its parts with `row`.
  static void swapRow(GLuint image, GLenum target, unsigned layer, unsigned level,
                      std::span<unsigned> row) {
    CUgraphicsResource resource = nullptr;
    CUarray array = nullptr;
    const std::vector<unsigned> written(row.begin(), row.end());
    ASSERT_OK(cuGraphicsGLRegisterImage(&resource, image, target, 0));
    ASSERT_OK(cuGraphicsMapResources(1, &resource, nullptr));
    EXPECT_EQ(cuGraphicsResourceGetMappedPointer(nullptr, nullptr, resource),
              CUDA_ERROR_NOT_MAPPED_AS_POINTER);
    ASSERT_OK(cuGraphicsSubResourceGetMappedArray(&array, resource, layer, level));
    ASSERT_OK(cuMemcpyAtoH(row.data(), array, 0, row.size_bytes()));
    ASSERT_OK(cuMemcpyHtoA(array, 0, written.data(), row.size_bytes()));
    ASSERT_OK(cuGraphicsUnmapResources(1, &resource, nullptr));
    ASSERT_OK(cuGraphicsUnregisterResource(resource));
  }

private:
  EGLDisplay display_ = EGL_NO_DISPLAY;
};

TEST_F(OpenGlTest, KernelChangesABuffer) {
  Words words = counting(100);
  GLuint buffer = 0;
  glCreateBuffers(1, &buffer);
  glNamedBufferStorage(buffer, sizeof words, words.data(), 0);
  CUgraphicsResource resource = nullptr;
  CUdeviceptr pointer = 0;
  size_t bytes = 0;
  EXPECT_EQ(cuGraphicsGLRegisterBuffer(&resource, buffer + 1, 0), CUDA_ERROR_INVALID_VALUE);
  ASSERT_OK(cuGraphicsGLRegisterBuffer(&resource, buffer, 0));
  EXPECT_EQ(cuGraphicsResourceGetMappedPointer(&pointer, &bytes, resource), CUDA_ERROR_NOT_MAPPED);
  for (const unsigned use :
       {CU_GRAPHICS_MAP_RESOURCE_FLAGS_NONE, CU_GRAPHICS_MAP_RESOURCE_FLAGS_READ_ONLY}) {
    ASSERT_OK(cuGraphicsResourceSetMapFlags(resource, use));
    ASSERT_OK(cuGraphicsMapResources(1, &resource, nullptr));
    EXPECT_EQ(cuGraphicsMapResources(1, &resource, nullptr), CUDA_ERROR_ALREADY_MAPPED);
    ASSERT_OK(cuGraphicsResourceGetMappedPointer(&pointer, &bytes, resource));
    EXPECT_EQ(bytes, sizeof words);
    ASSERT_OK(launch("add", pointer + 8, 1000));
    ASSERT_OK(cuGraphicsUnmapResources(1, &resource, nullptr));
  }
  Words back = {};
  glGetNamedBufferSubData(buffer, 0, sizeof back, back.data());
  words[2] += 1000;
  EXPECT_EQ(back, words);
}

TEST_F(OpenGlTest, LevelOfATextureIgnoresTheProgramsPixelSettings) {
  Words texels = counting(1);
  GLuint texture = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
  glTextureStorage2D(texture, 2, GL_RGBA8, 6, 16);
  glTextureSubImage2D(texture, 1, 0, 0, 3, 8, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  glPixelStorei(GL_UNPACK_SKIP_ROWS, 1);
  unsigned row[] = {70, 80};
  swapRow(texture, GL_TEXTURE_2D, 0, 1, row);
  EXPECT_EQ(row[1], 2u);
  GLint skipped = 0;
  glGetIntegerv(GL_UNPACK_SKIP_ROWS, &skipped);
  EXPECT_EQ(skipped, 1);
  Words back = {};
  glGetTextureImage(texture, 1, GL_RGBA, GL_UNSIGNED_BYTE, sizeof back, back.data());
  texels[0] = 70;
  texels[1] = 80;
  EXPECT_EQ(back, texels);
}

TEST_F(OpenGlTest, FaceOfACubeMap) {
  Words texels = counting(0);
  GLuint texture = 0;
  glCreateTextures(GL_TEXTURE_CUBE_MAP, 1, &texture);
  glTextureStorage2D(texture, 1, GL_R32UI, 2, 2);
  glTextureSubImage3D(texture, 0, 0, 0, 0, 2, 2, 6, GL_RED_INTEGER, GL_UNSIGNED_INT, texels.data());
  unsigned row[] = {99};
  swapRow(texture, GL_TEXTURE_CUBE_MAP, 3, 0, row);
  EXPECT_EQ(row[0], 12u);
  Words back = {};
  glGetTextureImage(texture, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, sizeof back, back.data());
  texels[12] = 99;
  EXPECT_EQ(back, texels);
}

TEST_F(OpenGlTest, Renderbuffer) {
  GLuint renderbuffer = 0, framebuffer = 0;
  glCreateRenderbuffers(1, &renderbuffer);
  glNamedRenderbufferStorage(renderbuffer, GL_RGBA8, 4, 4);
  glCreateFramebuffers(1, &framebuffer);
  glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glClearColor(1, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  unsigned row[] = {0x04030201};
  swapRow(renderbuffer, GL_RENDERBUFFER, 0, 0, row);
  EXPECT_EQ(row[0], 0xff0000ffu);
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, row);
  EXPECT_EQ(row[0], 0x04030201u);
}

TEST_F(OpenGlTest, RuntimeSharesAnImageAndItsLevels) {
  const Words texels = counting(1);
  GLuint texture = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
  glTextureStorage2D(texture, 2, GL_R32UI, 4, 4);
  glTextureSubImage2D(texture, 1, 0, 0, 2, 2, GL_RED_INTEGER, GL_UNSIGNED_INT, texels.data());
  unsigned count = 0, row[2] = {};
  int device = -1;
  ASSERT_FALSE(cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll));
  EXPECT_EQ(std::pair(count, device), std::pair(1u, 0));
  cudaGraphicsResource_t resource = nullptr;
  cudaMipmappedArray_t levels = nullptr;
  cudaArray_t level = nullptr, part = nullptr;
  ASSERT_FALSE(cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D, 0));
  ASSERT_FALSE(cudaGraphicsResourceSetMapFlags(resource, cudaGraphicsMapFlagsReadOnly));
  ASSERT_FALSE(cudaGraphicsMapResources(1, &resource));
  ASSERT_FALSE(cudaGraphicsResourceGetMappedMipmappedArray(&levels, resource));
  ASSERT_FALSE(cudaGetMipmappedArrayLevel(&level, levels, 1));
  ASSERT_FALSE(cudaGraphicsSubResourceGetMappedArray(&part, resource, 0, 1));
  EXPECT_EQ(level, part);
  ASSERT_FALSE(cudaMemcpy2DFromArray(row, 8, level, 0, 1, 8, 1, cudaMemcpyDeviceToHost));
  EXPECT_EQ(row[1], 4u);
  ASSERT_FALSE(cudaGraphicsUnmapResources(1, &resource));
  ASSERT_FALSE(cudaGraphicsUnregisterResource(resource));
}

TEST_F(OpenGlTest, RuntimeSharesABufferInTheNewWayAndTheOld) {
  std::array<char, 4> text = {'a', 'b', 'c', 'd'};
  GLuint buffer = 0;
  glCreateBuffers(1, &buffer);
  glNamedBufferStorage(buffer, sizeof text, text.data(), 0);
  void *memory = nullptr;
  size_t bytes = 0;
  cudaGraphicsResource_t resource = nullptr;
  ASSERT_FALSE(cudaGraphicsGLRegisterBuffer(&resource, buffer, 0));
  ASSERT_FALSE(cudaGraphicsMapResources(1, &resource));
  ASSERT_FALSE(cudaGraphicsResourceGetMappedPointer(&memory, &bytes, resource));
  ASSERT_FALSE(cudaMemset(memory, 'x', bytes - 1));
  ASSERT_FALSE(cudaGraphicsUnregisterResource(resource));

  ASSERT_FALSE(cudaGLSetGLDevice(0));
  ASSERT_FALSE(cudaGLRegisterBufferObject(buffer));
  ASSERT_FALSE(cudaGLMapBufferObject(&memory, buffer));
  ASSERT_FALSE(cudaMemset(memory, 'y', 2));
  ASSERT_FALSE(cudaGLUnmapBufferObject(buffer));
  ASSERT_FALSE(cudaGLSetBufferObjectMapFlags(buffer, cudaGLMapFlagsReadOnly));
  ASSERT_FALSE(cudaGLMapBufferObjectAsync(&memory, buffer, nullptr));
  ASSERT_FALSE(cudaMemset(memory, 'z', 1));
  ASSERT_FALSE(cudaGLUnmapBufferObjectAsync(buffer, nullptr));
  ASSERT_FALSE(cudaGLUnregisterBufferObject(buffer));
  EXPECT_EQ(cudaGLMapBufferObject(&memory, buffer), cudaErrorInvalidResourceHandle);
  glGetNamedBufferSubData(buffer, 0, sizeof text, text.data());
  EXPECT_EQ(std::string_view(text.data(), text.size()), "yyxd");
  ASSERT_OK(cuCtxSetCurrent(context));
}

TEST_F(OpenGlTest, NeedsACurrentContext) {
  makeCurrent(EGL_NO_CONTEXT);
  CUgraphicsResource resource = nullptr;
  EXPECT_EQ(cuGraphicsGLRegisterBuffer(&resource, 1, 0), CUDA_ERROR_INVALID_GRAPHICS_CONTEXT);
}

} // namespace
