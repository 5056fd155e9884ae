#include "cpu/services/texture/sampler.h"

#include "cpu/base/faults.h"
#include "cpu/services/texture/cube.h"
#include "cpu/services/texture/filter.h"
#include "support/environment.h"
#include "support/lanes.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>

namespace cuweft::cpu {
namespace {

using abi::Geometry;
using AccessKind = abi::TextureAccess::Kind;
using Words = std::span<const uint64_t, abi::kServiceWords>;
using Index3 = std::array<int64_t, 3>;

// One lane's column of its warp's words.
struct LaneWords {
  WarpWords words;
  unsigned lane;

  uint64_t &operator[](unsigned index) const { return words[index][lane]; }
  float floatAt(unsigned index) const { return std::bit_cast<float>(uint32_t((*this)[index])); }
  abi::TextureAccess access() const {
    return std::bit_cast<abi::TextureAccess>(uint32_t((*this)[abi::kSampleAccess]));
  }
  void setResult(const Texel &texel) const {
    for (unsigned channel = 0; channel < texel.size(); ++channel) (*this)[channel] = texel[channel];
  }
};

// The hardware knows a line as a plane of one row.
bool fits(Geometry access, Geometry texture) {
  return std::max(access, Geometry::Plane) == std::max(texture, Geometry::Plane);
}

// Rounds down to so many binary places. NaN and subnormal numbers count as 0.
int64_t toFixed(float value, int places) {
  constexpr float kFar = 1 << 30;
  if (!(std::abs(value) >= 0x1p-126f)) return 0;
  const double scaled = double(std::clamp(value, -kFar, kFar)) * double(int64_t{1} << places);
  const auto whole = int64_t(scaled);
  return whole - (double(whole) > scaled);
}

// In half parts of a texel, rounded down.
int64_t positionOf(float coordinate, uint32_t size, bool isNormalised) {
  constexpr int kPlaces = kFractionBits + 1;
  if (!isNormalised) return toFixed(coordinate, kPlaces);
  // A normalised coordinate keeps 21 places, or more if a texel would have too few.
  const int places = std::max<int>(21, std::bit_width(size - 1) + kFractionBits);
  const int64_t fixed = toFixed(coordinate, places);
  const int64_t whole = fixed >> places, fraction = fixed - (whole << places);
  return (whole * size << kPlaces) + (fraction * size >> (places - kPlaces));
}

// In parts of a texel, from the centre of the first one.
int64_t fromFirstCentre(int64_t position) { return ((position + 1) >> 1) - kWhole / 2; }

bool suits(abi::TextureAccess access, const Texture &texture) {
  const bool fetchesLine = access.hasIntegerCoordinates && access.geometry == Geometry::Line;
  return fits(access.geometry, texture.geometry) && fetchesLine == texture.isLinearMemory;
}

// The hardware's estimate of a vector's length.
float roughLength(Vector3 vector) {
  for (float &part : vector) part = std::isnan(part) ? 0 : std::abs(part);
  std::ranges::sort(vector);
  return vector[2] + vector[1] * (11 / 32.f) + vector[0] / 4;
}

class Lookup {
public:
  Lookup(const Texture &texture, const View &view, LaneWords words)
      : texture_(texture), sampling_(texture.sampling), view_(view), words_(words),
        access_(words.access()), axes_(texture.geometry == Geometry::Volume ? 3 : 2),
        layer_(std::min(uint32_t(words[abi::kSampleLayer]), texture.layers() - 1)),
        position_(vectorAt(abi::kSamplePosition)) {
    if (!isCube()) return;
    face_ = CubeFace::facing(position_);
    position_ = face_.project(position_);
  }

  Texel result() const {
    if (!suits(access_, texture_)) return {};
    if (access_.hasIntegerCoordinates) return fetch();
    return access_.kind == AccessKind::Gather ? gather() : sample();
  }

private:
  bool isCube() const { return texture_.geometry == Geometry::Cube; }

  bool hasSeams() const { return isCube() && sampling_.isSeamless; }

  Vector3 vectorAt(unsigned first) const {
    return {words_.floatAt(first), words_.floatAt(first + 1), words_.floatAt(first + 2)};
  }

  int offset(unsigned axis) const { return int8_t(words_[abi::kSampleOffsets] >> 8 * axis); }

  AddressMode addressMode(unsigned axis) const {
    const AddressMode mode = sampling_.addressModes[axis];
    if (hasSeams() || (axis == 1 && texture_.isLayered && texture_.geometry == Geometry::Line))
      return AddressMode::Clamp;
    return sampling_.isNormalised || mode == AddressMode::Border ? mode : AddressMode::Clamp;
  }

  int64_t positionAlong(const Image &image, unsigned axis) const {
    return positionOf(position_[axis], image.extent[axis], sampling_.isNormalised) +
           (int64_t{offset(axis)} << (kFractionBits + 1));
  }

  Texel load(const Image &image, const Index3 &at, CubeFace face) const {
    const uint64_t slice = axes_ == 3 ? at[2] : isCube() ? 6 * layer_ + face.index() : layer_;
    const uint64_t address = image.rowAddress(at[1], slice) + at[0] * texture_.format.bytes();
    return loadTexel(texture_.format, view_.resolve<const std::byte>(address));
  }

  static bool isInside(const Image &image, const Index3 &at, unsigned axis) {
    return uint64_t(at[axis]) < image.extent[axis];
  }

  Texel texelAt(const Image &image, Index3 at) const {
    for (unsigned axis = 0; axis < axes_; ++axis) {
      if (isInside(image, at, axis)) continue;
      const int64_t size = image.extent[axis], period = 2 * size;
      const int64_t phase = (at[axis] % period + period) % period;
      switch (addressMode(axis)) {
      case AddressMode::Wrap: at[axis] = phase % size; break;
      case AddressMode::Mirror: at[axis] = std::min(phase, period - 1 - phase); break;
      case AddressMode::Clamp: at[axis] = at[axis] < 0 ? 0 : size - 1; break;
      case AddressMode::Border: return borderTexel(texture_.format, sampling_.border);
      }
    }
    return load(image, at, face_);
  }

  // The texel of the neighbouring face that adjoins this place beyond the edge.
  Texel texelOverEdge(const Image &image, const Index3 &at) const {
    const float size = float(image.extent[0]);
    const auto centre = [&](int64_t index) {
      return std::clamp(2 * index + 1 - size, -size, size);
    };
    const Vector3 direction = face_.fromFace({centre(at[0]), centre(at[1]), size - 1});
    const CubeFace face = CubeFace::facing(direction);
    const Vector3 turned = face.toFace(direction);
    const auto index = [&](float along) {
      return int64_t(std::clamp((along + size) / 2, 0.f, size - 1));
    };
    return load(image, {index(turned[0]), index(turned[1]), 0}, face);
  }

  // A cube's corner has only three texels, which share the weight of the missing one.
  void mendSeams(const Image &image, const Index3 &first, Quad &quad) const {
    for (unsigned i = 0; i < 4; ++i) {
      const Index3 at{first[0] + i % 2, first[1] + i / 2, 0};
      const int edges = !isInside(image, at, 0) + !isInside(image, at, 1);
      if (edges == 1) quad.texels[i] = texelOverEdge(image, at);
      if (edges < 2) continue;
      const int third = (quad.weights[i] + 1) / 3;
      for (const unsigned neighbour : {i ^ 1, i ^ 2}) quad.weights[neighbour] += third;
      quad.weights[i] -= 2 * third; // Clamping gave it the texel of this face.
    }
  }

  Quad quadAt(const Image &image, const Index3 &first, const std::array<int, 4> &weights) const {
    Quad quad{weights};
    for (unsigned i = 0; i < 4; ++i)
      if (weights[i] != 0 || isCube())
        quad.texels[i] = texelAt(image, {first[0] + i % 2, first[1] + i / 2, first[2]});
    if (hasSeams() && sampling_.blendsTexels) mendSeams(image, first, quad);
    return quad;
  }

  Index3 nearest(const Image &image) const {
    Index3 at{};
    for (unsigned axis = 0; axis < axes_; ++axis)
      at[axis] = positionAlong(image, axis) >> (kFractionBits + 1);
    return at;
  }

  // The first of the texels around the position, and how far the position is beyond its centre.
  struct Footprint {
    Index3 first{};
    std::array<int, 3> fractions{};
  };

  Footprint footprint(const Image &image) const {
    Footprint around;
    for (unsigned axis = 0; axis < axes_; ++axis) {
      const int64_t parts = fromFirstCentre(positionAlong(image, axis));
      around.first[axis] = parts >> kFractionBits;
      // Where clamping makes both texels the same, the hardware gives all the weight to one.
      const bool isOneTexel = addressMode(axis) == AddressMode::Clamp && !hasSeams() &&
                              uint64_t(around.first[axis]) >= image.extent[axis] - 1;
      around.fractions[axis] = isOneTexel ? 0 : int(parts & (kWhole - 1));
    }
    return around;
  }

  // Writes the one or two quads of a level, and returns where the next would go.
  Quad *addQuads(const Image &image, int weight, Quad *next) const {
    auto [first, fractions] = sampling_.blendsTexels ? footprint(image) : Footprint{nearest(image)};
    const int behind = weight - furtherShare(weight, kWhole - fractions[2]);
    for (const int share : {weight - behind, behind}) {
      if (share != 0)
        *next++ = quadAt(image, first, cornerWeights(share, fractions[0], fractions[1]));
      ++first[2];
    }
    return next;
  }

  // The logarithm of the longest step in texels, along either gradient or their diagonals.
  float levelOfGradients() const {
    Vector3 steps[4] = {vectorAt(abi::kSampleDetail), vectorAt(abi::kSampleDetail + 3)};
    for (Vector3 &step : std::span(steps, 2)) {
      if (isCube()) step = face_.projectGradient(vectorAt(abi::kSamplePosition), step);
      for (unsigned axis = 0; axis < 3; ++axis)
        step[axis] *= float(texture_.levels[0].extent[axis]);
    }
    for (unsigned axis = 0; axis < 3; ++axis) {
      steps[2][axis] = (steps[0][axis] + steps[1][axis]) * (11 / 16.f);
      steps[3][axis] = (steps[0][axis] - steps[1][axis]) * (11 / 16.f);
    }
    float longest = 0;
    for (const Vector3 &step : steps) longest = std::max(longest, roughLength(step));
    return std::log2(longest) + 0.5f / kWhole;
  }

  // In parts of a level.
  int64_t level() const {
    if (texture_.levels.size() == 1) return 0;
    const auto parts = [](float value) { return toFixed(value, kFractionBits); };
    int64_t level = access_.kind == AccessKind::Base ? 0 : parts(sampling_.levelBias);
    if (access_.kind == AccessKind::Level) level += parts(vectorAt(abi::kSampleDetail)[0]);
    if (access_.kind == AccessKind::Gradient) level += parts(levelOfGradients());
    level = std::min(std::max(level, parts(sampling_.lowestLevel)), parts(sampling_.highestLevel));
    level = std::clamp<int64_t>(level, 0, (texture_.levels.size() - 1) * kWhole);

    return sampling_.blendsLevels ? level : (level + kWhole / 2) & -kWhole;
  }

  Texel sample() const {
    const int64_t chosen = level();
    const Image *image = &texture_.levels[chosen >> kFractionBits];
    const int coarser = int(chosen & (kWhole - 1));
    if (!sampling_.blendsTexels && coarser == 0)
      return unfiltered(texture_.format, texelAt(*image, nearest(*image)));
    Quad quads[4];
    Quad *end = addQuads(*image, kWhole - coarser, quads);
    if (coarser != 0) {
      Quad *const second = end;
      end = addQuads(image[1], coarser, second);
      std::reverse(second,
                   end); // The hardware comes back through the slices, which affects rounding.
    }
    return blend(texture_.format, {quads, end});
  }

  Texel gather() const {
    const Image &image = texture_.levels[0];
    const Quad quad = quadAt(image, footprint(image).first, {1, 1, 1, 1});
    const auto channel = [&](unsigned corner) {
      return unfiltered(texture_.format, quad.texels[corner])[access_.gatheredChannel];
    };
    return {channel(2), channel(3), channel(1), channel(0)};
  }

  // Integer coordinates are neither filtered nor brought into range.
  Texel fetch() const {
    const uint32_t level = access_.kind == AccessKind::Level ? words_[abi::kSampleDetail] : 0;
    if (level >= texture_.levels.size()) return {};
    const Image &image = texture_.levels[level];
    Index3 at{};
    for (unsigned axis = 0; axis < axes_; ++axis) {
      at[axis] = int64_t{int32_t(words_[abi::kSamplePosition + axis])} + offset(axis);
      if (!isInside(image, at, axis)) return {};
    }
    return unfiltered(texture_.format, load(image, at, face_));
  }

  const Texture &texture_;
  const Sampling &sampling_;
  const View &view_;
  const LaneWords words_;
  const abi::TextureAccess access_;
  const unsigned axes_;
  const uint32_t layer_;
  Vector3 position_;
  CubeFace face_{0};
};

// The usual lookups, with their choices made once for a warp: those that lie well inside a line or
// a plane of one level. They give what Lookup would.
class PlainLookups {
public:
  static bool apply(const Texture &texture, abi::TextureAccess access) {
    return suits(access, texture) && texture.geometry <= Geometry::Plane && !texture.isLayered &&
           texture.levels.size() == 1 && access.kind == AccessKind::Base;
  }

  PlainLookups(const Texture &texture, const View &view, abi::TextureAccess access)
      : format_(texture.format), image_(texture.levels[0]),
        texels_(view.resolve<const std::byte>(image_.address)), texelBytes_(format_.bytes()),
        hasIntegers_(access.hasIntegerCoordinates), isNormalised_(texture.sampling.isNormalised),
        blends_(texture.sampling.blendsTexels && !hasIntegers_),
        isOneWord_(format_.bits == 32 && format_.channels == 1 && !format_.readsFractions) {}

  // Leaves the words alone, and says so, if the lookup is not such a one.
  [[gnu::always_inline]] bool attempt(LaneWords words) const {
    if (uint32_t(words[abi::kSampleOffsets])) return false;
    const int64_t x = partsAlong(words, 0), y = partsAlong(words, 1);
    const int alongX = int(x & (kWhole - 1)), alongY = int(y & (kWhole - 1));
    const int64_t column = x >> kFractionBits, row = y >> kFractionBits;
    if (column < 0 || column + (alongX != 0) >= image_.extent[0] || row < 0 ||
        row + (alongY != 0) >= image_.extent[1])
      return false;

    const std::byte *first = texels_ + row * image_.rowBytes + column * texelBytes_;
    if (!blends_) {
      words.setResult(isOneWord_ ? load(first) : unfiltered(format_, load(first)));
    } else if (isOneWord_ && !alongX && !alongY &&
               std::isnormal(std::bit_cast<float>(load(first)[0]))) {
      words.setResult(load(first));
    } else {
      Quad quad{cornerWeights(kWhole, alongX, alongY)};
      for (unsigned i = 0; i < 4; ++i)
        if (quad.weights[i] != 0)
          quad.texels[i] = load(first + i % 2 * texelBytes_ + i / 2 * image_.rowBytes);
      words.setResult(blend(format_, {&quad, 1}));
    }
    return true;
  }

private:
  // From the centre of the first texel. Without blending, they make whole texels.
  [[gnu::always_inline]] int64_t partsAlong(LaneWords words, unsigned axis) const {
    const unsigned word = abi::kSamplePosition + axis;
    if (hasIntegers_) return int64_t{int32_t(words[word])} * kWhole;
    const int64_t position = positionOf(words.floatAt(word), image_.extent[axis], isNormalised_);
    return blends_ ? fromFirstCentre(position) : position >> 1 & -kWhole;
  }

  [[gnu::always_inline]] Texel load(const std::byte *texel) const {
    if (!isOneWord_) return loadTexel(format_, texel);
    uint32_t word = 0;
    std::memcpy(&word, texel, sizeof word);
    return {word};
  }

  const TexelFormat format_;
  const Image image_;
  const std::byte *const texels_;
  const size_t texelBytes_;
  const bool hasIntegers_, isNormalised_, blends_, isOneWord_;
};

} // namespace

void sampleTexture(const View &view, abi::LaneMask lanes, WarpWords words) {
  const LaneWords leader{words, lowestLane(lanes)};
  const uint64_t handle = leader[abi::kSampleHandle];
  if (const Texture *texture = findTexture(handle);
      texture && PlainLookups::apply(*texture, leader.access())) {
    const PlainLookups plain(*texture, view, leader.access());
    for (const unsigned lane : Lanes{lanes})
      if (words[abi::kSampleHandle][lane] == handle && plain.attempt({words, lane}))
        lanes &= ~laneBit(lane);
  }
  for (const unsigned lane : Lanes{lanes}) {
    const LaneWords own{words, lane};
    const Texture *texture = findTexture(own[abi::kSampleHandle]);
    own.setResult(texture ? Lookup(*texture, view, own).result() : Texel{});
  }
}

uint64_t queryTexture(Words words) {
  static std::atomic_flag hinted;
  if (words[1] >= uint64_t(abi::TextureProperty::IsNormalised) && !hinted.test_and_set())
    printHint("a kernel asks how a texture is stored or sampled, which an H100's driver refuses");
  const Texture *texture = findTexture(words[0]);
  return texture ? texture->property(abi::TextureProperty(words[1]), words[2]) : 0;
}

uint64_t locateInSurface(Words words) {
  const Texture *surface = findTexture(words[0]);
  const auto access = std::bit_cast<abi::SurfaceAccess>(uint32_t(words[1]));
  if (!surface) return 0;
  // To a surface, a cube is six layers.
  const Geometry geometry =
      surface->geometry == Geometry::Cube ? Geometry::Plane : surface->geometry;
  if (access.geometry != geometry) return 0;

  const Image &image = surface->levels[0];
  const int64_t texelBytes = surface->format.bytes();
  Index3 at{int32_t(words[2]), int32_t(words[3]), int32_t(words[4])};
  if (at[0] % access.bytes != 0) raiseFault(abi::Fault::MisalignedAddress);
  const Index3 last{(image.extent[0] * texelBytes / access.bytes - 1) * access.bytes,
                    image.extent[1] - 1, image.extent[2] - 1};
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (at[axis] >= 0 && at[axis] <= last[axis]) continue;
    if (access.boundary == abi::SurfaceBoundary::Trap) raiseFault(abi::Fault::IllegalAddress);
    if (access.boundary == abi::SurfaceBoundary::Zero || last[axis] < 0) return 0;
    at[axis] = std::clamp<int64_t>(at[axis], 0, last[axis]);
  }
  return image.rowAddress(at[1], at[2]) + at[0];
}

} // namespace cuweft::cpu
