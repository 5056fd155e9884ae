// From a direction to a place on one face of a cube, and back.
#pragma once

#include <array>
#include <cmath>

namespace cuweft::cpu {

using Vector3 = std::array<float, 3>;

class CubeFace {
public:
  explicit CubeFace(unsigned index) : index_(index) {}

  // A tie goes to the later axis.
  static CubeFace facing(const Vector3 &direction) {
    unsigned axis = 2;
    for (const unsigned other : {1, 0})
      if (std::abs(direction[other]) > std::abs(direction[axis])) axis = other;
    return CubeFace(2 * axis + (direction[axis] < 0));
  }

  unsigned index() const { return index_; }

  // The vector along the face's rows, along its columns, and out of it.
  Vector3 toFace(const Vector3 &vector) const {
    Vector3 turned;
    for (unsigned i = 0; i < 3; ++i)
      turned[i] = kAxes[index_][i].sign * vector[kAxes[index_][i].axis];
    return turned;
  }

  Vector3 fromFace(const Vector3 &turned) const {
    Vector3 vector;
    for (unsigned i = 0; i < 3; ++i)
      vector[kAxes[index_][i].axis] = kAxes[index_][i].sign * turned[i];
    return vector;
  }

  // Normalised coordinates.
  Vector3 project(const Vector3 &direction) const {
    const auto [x, y, out] = toFace(direction);
    const float scale = out == 0 ? 0 : 0.5f / out;
    return {std::fma(x, scale, 0.5f), std::fma(y, scale, 0.5f), 0};
  }

  // How the projection changes with the direction.
  Vector3 projectGradient(const Vector3 &direction, const Vector3 &gradient) const {
    const Vector3 at = toFace(direction), step = toFace(gradient);
    const auto along = [&](unsigned i) {
      return (step[i] - at[i] * step[2] / at[2]) / (2 * at[2]);
    };
    return {along(0), along(1), 0};
  }

private:
  struct Axis {
    unsigned axis;
    float sign;
  };
  static constexpr Axis kAxes[6][3] = {
      {{2, -1}, {1, -1}, {0, 1}}, {{2, 1}, {1, -1}, {0, -1}},  // +x, -x
      {{0, 1}, {2, 1}, {1, 1}},   {{0, 1}, {2, -1}, {1, -1}},  // +y, -y
      {{0, 1}, {1, -1}, {2, 1}},  {{0, -1}, {1, -1}, {2, -1}}, // +z, -z
  };

  unsigned index_;
};

} // namespace cuweft::cpu
