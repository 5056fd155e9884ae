#include "driver/memory/opengl.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace cuweft::driver::opengl {
namespace {

// OpenGL's own names for these start with GL_.
enum : unsigned {
  kMajorVersion = 0x821b,
  kMinorVersion = 0x821c,
  kBufferSize = 0x8764,
  kTexture2D = 0x0de1,
  kTexture3D = 0x806f,
  kTextureRectangle = 0x84f5,
  kTextureCubeMap = 0x8513,
  kTexture2DArray = 0x8c1a,
  kRenderbuffer = 0x8d41,
  kTextureWidth = 0x1000,
  kTextureHeight = 0x1001,
  kTextureDepth = 0x8071,
  kTextureRedSize = 0x805c, // Green, blue and alpha follow.
  kTextureRedType = 0x8c10,
  kRenderbufferWidth = 0x8d42,
  kRenderbufferHeight = 0x8d43,
  kRenderbufferInternalFormat = 0x8d44,
  kByte = 0x1400,
  kUnsignedByte = 0x1401,
  kShort = 0x1402,
  kUnsignedShort = 0x1403,
  kInt = 0x1404,
  kUnsignedInt = 0x1405,
  kFloat = 0x1406,
  kHalfFloat = 0x140b,
  kUnsignedNormalized = 0x8c17,
  kSignedNormalized = 0x8f9c,
  kRed = 0x1903,
  kRg = 0x8227,
  kRgba = 0x1908,
  kRedInteger = 0x8d94,
  kRgInteger = 0x8228,
  kRgbaInteger = 0x8d99,
};

struct Channel {
  unsigned storedAs;
  int bits;
  CUarray_format format;
  unsigned type;
};

constexpr Channel kChannels[] = {
    {kUnsignedNormalized, 8, CU_AD_FORMAT_UNSIGNED_INT8, kUnsignedByte},
    {kUnsignedNormalized, 16, CU_AD_FORMAT_UNSIGNED_INT16, kUnsignedShort},
    {kSignedNormalized, 8, CU_AD_FORMAT_SIGNED_INT8, kByte},
    {kSignedNormalized, 16, CU_AD_FORMAT_SIGNED_INT16, kShort},
    {kUnsignedInt, 8, CU_AD_FORMAT_UNSIGNED_INT8, kUnsignedByte},
    {kUnsignedInt, 16, CU_AD_FORMAT_UNSIGNED_INT16, kUnsignedShort},
    {kUnsignedInt, 32, CU_AD_FORMAT_UNSIGNED_INT32, kUnsignedInt},
    {kInt, 8, CU_AD_FORMAT_SIGNED_INT8, kByte},
    {kInt, 16, CU_AD_FORMAT_SIGNED_INT16, kShort},
    {kInt, 32, CU_AD_FORMAT_SIGNED_INT32, kInt},
    {kFloat, 16, CU_AD_FORMAT_HALF, kHalfFloat},
    {kFloat, 32, CU_AD_FORMAT_FLOAT, kFloat},
};

void *addressOf(const char *name) {
  constexpr std::pair<const char *, const char *> kLoaders[] = {
      {"libEGL.so.1", "eglGetProcAddress"},
      {"libGLX.so.0", "glXGetProcAddressARB"},
      {"libGL.so.1", "glXGetProcAddressARB"}};
  for (const auto &[file, loader] : kLoaders)
    if (void *library = dlopen(file, RTLD_NOW | RTLD_NOLOAD)) {
      void *address = reinterpret_cast<void *(*)(const char *)>(dlsym(library, loader))(name);
      dlclose(library);
      if (address) return address;
    }
  fail(CUDA_ERROR_INVALID_GRAPHICS_CONTEXT);
}

// The arguments must have the types of the function's parameters.
template <class Result = void, class... Arguments>
Result gl(const char *name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(addressOf(name))(arguments...);
}

template <class... Arguments> int ask(const char *getter, Arguments... arguments) {
  int value = 0;
  gl(getter, arguments..., &value);
  return value;
}

// The program's settings for transfers of pixels give way to plain rows while this lives.
class PlainRows {
public:
  PlainRows() {
    for (Setting &setting : settings_) {
      setting.saved = ask("glGetIntegerv", setting.name);
      setting.apply(setting.plain);
    }
  }
  PlainRows(const PlainRows &) = delete;
  ~PlainRows() {
    for (const Setting &setting : settings_) setting.apply(setting.saved);
  }

private:
  struct Setting {
    unsigned name;
    int plain = 0;
    unsigned bufferTarget = 0;
    int saved = 0;

    void apply(int value) const {
      gl(bufferTarget ? "glBindBuffer" : "glPixelStorei", bufferTarget ? bufferTarget : name,
         value);
    }
  };

  // For packing, then for unpacking: the pixel buffer, alignment, swapping of bytes, row length,
  // skipped rows and pixels, skipped images and image height.
  std::array<Setting, 16> settings_ = {{
      {0x88ed, 0, 0x88eb},
      {0x0d05, 1},
      {0x0d00},
      {0x0d02},
      {0x0d03},
      {0x0d04},
      {0x806b},
      {0x806c},
      {0x88ef, 0, 0x88ec},
      {0x0cf5, 1},
      {0x0cf0},
      {0x0cf2},
      {0x0cf3},
      {0x0cf4},
      {0x806d},
      {0x806e},
  }};
};

} // namespace

void requireContext() {
  const int version =
      10 * ask("glGetIntegerv", kMajorVersion) + ask("glGetIntegerv", kMinorVersion);
  require(version > 0, CUDA_ERROR_INVALID_GRAPHICS_CONTEXT);
  if (version < 45) refuse("OpenGL contexts older than 4.5");
}

size_t bufferBytes(unsigned buffer) {
  requireContext();
  require(gl<unsigned char>("glIsBuffer", buffer));
  int64_t bytes = 0;
  gl("glGetNamedBufferParameteri64v", buffer, kBufferSize, &bytes);
  require(bytes > 0);
  return bytes;
}

void readBuffer(unsigned buffer, const cpu::Memory &to) {
  gl("glGetNamedBufferSubData", buffer, intptr_t{0}, to.size(), to.data());
}

// A buffer of fixed storage may refuse data from the host, but not from another buffer.
void writeBuffer(unsigned buffer, const cpu::Memory &from) {
  unsigned staging = 0;
  gl("glCreateBuffers", 1, &staging);
  gl("glNamedBufferStorage", staging, from.size(), from.data(), 0u);
  gl("glCopyNamedBufferSubData", staging, buffer, intptr_t{0}, intptr_t{0}, from.size());
  gl("glDeleteBuffers", 1, &staging);
}

// The image itself; or for a renderbuffer, whose texels cannot be reached, a texture like it.
class Image::Texture {
public:
  explicit Texture(const Image &image) : name(image.name_), image_(image) {
    if (image.target_ != kRenderbuffer) return;
    const auto its = [&](unsigned property) {
      return ask("glGetNamedRenderbufferParameteriv", image.name_, property);
    };
    width_ = its(kRenderbufferWidth);
    height_ = its(kRenderbufferHeight);
    require(width_ > 0);
    gl("glCreateTextures", kTexture2D, 1, &name);
    gl("glTextureStorage2D", name, 1, its(kRenderbufferInternalFormat), width_, height_);
  }
  Texture(const Texture &) = delete;
  ~Texture() {
    if (width_) gl("glDeleteTextures", 1, &name);
  }

  void fetch() const { copy(image_.name_, kRenderbuffer, name, kTexture2D); }
  void store() const { copy(name, kTexture2D, image_.name_, kRenderbuffer); }

  unsigned name;

private:
  void copy(unsigned from, unsigned fromTarget, unsigned to, unsigned toTarget) const {
    if (width_)
      gl("glCopyImageSubData", from, fromTarget, 0, 0, 0, 0, to, toTarget, 0, 0, 0, 0, width_,
         height_, 1);
  }

  const Image &image_;
  int width_ = 0, height_ = 0;
};

Image::Image(unsigned name, unsigned target) : name_(name), target_(target) {
  requireContext();
  constexpr unsigned kTargets[] = {kTexture2D,      kTexture3D,      kTextureRectangle,
                                   kTextureCubeMap, kTexture2DArray, kRenderbuffer};
  require(std::ranges::count(kTargets, target) > 0);
  require(gl<unsigned char>(target == kRenderbuffer ? "glIsRenderbuffer" : "glIsTexture", name));
  describe(Texture(*this).name);
}

void Image::describe(unsigned texture) {
  const auto its = [&](unsigned property, int level = 0) {
    return ask("glGetTextureLevelParameteriv", texture, level, property);
  };
  descriptor_.Width = its(kTextureWidth);
  descriptor_.Height = its(kTextureHeight);
  require(descriptor_.Width > 0);
  if (target_ == kTexture3D || target_ == kTexture2DArray) descriptor_.Depth = its(kTextureDepth);
  if (target_ == kTexture2DArray) descriptor_.Flags = CUDA_ARRAY3D_LAYERED;
  if (target_ == kTextureCubeMap) {
    descriptor_.Depth = 6;
    descriptor_.Flags = CUDA_ARRAY3D_CUBEMAP;
  }
  const int mostLevels = target_ == kTextureRectangle
                             ? 1
                             : int(std::bit_width(std::max(descriptor_.Width, descriptor_.Height)));
  while (int(levelCount_) < mostLevels && its(kTextureWidth, int(levelCount_)) > 0) ++levelCount_;

  const int bits = its(kTextureRedSize);
  const unsigned storedAs = its(kTextureRedType);
  const Channel *channel = std::ranges::find_if(kChannels, [&](const Channel &known) {
    return known.storedAs == storedAs && known.bits == bits;
  });
  unsigned channels = 0;
  while (channels < 4 && its(kTextureRedSize + channels) == bits) ++channels;
  if (!bits) refuse("OpenGL images with no red channel, such as luminance or depth");
  require(channel != std::end(kChannels) && channels != 3 &&
          (channels == 4 || !its(kTextureRedSize + channels)));
  descriptor_.Format = channel->format;
  descriptor_.NumChannels = channels;
  channelType_ = channel->type;
  constexpr unsigned kFormats[][3] = {{kRed, kRg, kRgba}, {kRedInteger, kRgInteger, kRgbaInteger}};
  pixelFormat_ = kFormats[storedAs == kInt || storedAs == kUnsignedInt][channels / 2];
}

void Image::read(int level, const Array &to) const {
  const PlainRows plainRows;
  const Texture texture(*this);
  texture.fetch();
  gl("glGetTextureImage", texture.name, level, pixelFormat_, channelType_, int(to.texels()->bytes),
     to.texels()->data);
}

void Image::write(int level, const Array &from) const {
  const PlainRows plainRows;
  const Texture texture(*this);
  const int width = int(from.descriptor().Width), height = int(from.rows());
  if (descriptor_.Depth)
    gl("glTextureSubImage3D", texture.name, level, 0, 0, 0, width, height, int(from.slices()),
       pixelFormat_, channelType_, from.texels()->data);
  else
    gl("glTextureSubImage2D", texture.name, level, 0, 0, width, height, pixelFormat_, channelType_,
       from.texels()->data);
  texture.store();
}

} // namespace cuweft::driver::opengl
