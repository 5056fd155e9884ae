// Textures and surfaces. The services in cpu/services/texture do the work.
#include "abi/texture.h"
#include "jit/translate/memory.h"

#include <bit>

namespace cuweft::jit {
namespace {

using abi::Geometry;
using Lookup = abi::TextureAccess::Kind;

bool isMultisampled(const Translator &t) { return t.has("2dms") || t.has("a2dms"); }

Geometry geometryOf(const Translator &t) {
  if (t.has("1d") || t.has("a1d")) return Geometry::Line;
  if (t.has("2d") || t.has("a2d") || isMultisampled(t)) return Geometry::Plane;
  return t.has("3d") ? Geometry::Volume : Geometry::Cube;
}

// The first values of a vector, one for each axis, and then zeros up to three.
Exprs alongAxes(const Translator &t, Exprs values) {
  const size_t axes = std::min(size_t(geometryOf(t)) + 1, size_t{3});
  if (values.size() < axes) t.fail("too few coordinates");
  values.resize(axes);
  values.resize(3, t.constant(Type::U32, 0));
  return values;
}

// An operand of the form [handle, {coordinates}].
struct Location {
  Expr handle, layer;
  Exprs position;
};

Location locationIn(Translator &t, size_t operand) {
  const std::vector<ptx::Operand> &parts = t.operand(operand).elements;
  if (parts.size() == 3) t.fail("cuweft does not support independent samplers");
  if (parts.size() != 2) t.fail("expected a handle and coordinates");
  Exprs coordinates = t.readAll(parts[1]);
  const auto takeIf = [&](bool isGiven) {
    if (!isGiven || coordinates.empty()) return t.constant(Type::U32, 0);
    const Expr first = coordinates.front();
    coordinates.erase(coordinates.begin());
    return first;
  };
  const Expr sample = takeIf(isMultisampled(t));
  const Expr layer = takeIf(t.hasAny({"a1d", "a2d", "acube", "a2dms"}));
  Location at{t.read(parts[0]), layer, alongAxes(t, coordinates)};
  if (!isMultisampled(t)) return at;
  // CUDA makes only textures of one sample. Any other, or a missing layer, reads as if outside.
  const Expr layers =
      t.service(abi::Service::QueryTexture, {at.handle, unsigned(abi::TextureProperty::Layers), 0});
  at.position[0] = select((sample == 0) & (layers > layer), at.position[0], -1);
  return at;
}

Expr packedOffsets(Translator &t, size_t operand) {
  Expr packed = t.constant(Type::U32, 0);
  // A depth may follow the offsets, or take their place. An H100 ignores it, since CUDA makes no
  // textures that compare.
  const ptx::Operand &given = t.operand(operand);
  const bool isOneOffset = geometryOf(t) == Geometry::Line && !isFloat(given.type);
  if (!given.isPresent() || (given.kind != ptx::Operand::Kind::List && !isOneOffset)) return packed;
  unsigned shift = 0;
  for (const Expr &offset : alongAxes(t, t.inputs(operand))) {
    packed = packed | (resize(offset, Type::S32) << 28 >> 28 & 0xff) << shift;
    shift += 8;
  }
  return packed;
}

// Calls access(address), unless the coordinates miss the surface.
void inSurface(Translator &t, size_t operand, llvm::function_ref<void(const Address &)> access,
               Emitter::Code otherwise = {}) {
  const Location at = locationIn(t, operand);
  const abi::SurfaceAccess how{geometryOf(t),
                               t.has("trap")    ? abi::SurfaceBoundary::Trap
                               : t.has("clamp") ? abi::SurfaceBoundary::Clamp
                                                : abi::SurfaceBoundary::Zero,
                               uint16_t(bytesOf(t.type()) * (t.has("v4")   ? 4
                                                             : t.has("v2") ? 2
                                                                           : 1))};
  const Expr address =
      t.service(abi::Service::LocateInSurface,
                {at.handle, t.constant(Type::U32, std::bit_cast<uint32_t>(how)), at.position[0],
                 at.position[1], t.has("3d") ? at.position[2] : at.layer});
  t.ifThen(address != 0, [&] { access({Space::Global, address}); }, otherwise);
}

} // namespace

void translateSample(Translator &t) {
  const Lookup kind = t.has("tld4")    ? Lookup::Gather
                      : t.has("level") ? Lookup::Level
                      : t.has("grad")  ? Lookup::Gradient
                                       : Lookup::Base;
  const uint8_t channel = t.has("g") ? 1 : t.has("b") ? 2 : t.has("a") ? 3 : 0;
  const abi::TextureAccess access{geometryOf(t), kind, channel, t.type(1) == Type::S32};
  const Location at = locationIn(t, 1);

  Exprs arguments{at.handle, t.constant(Type::U32, std::bit_cast<uint32_t>(access)), at.layer,
                  packedOffsets(t, 2 + (kind == Lookup::Level) + 2 * (kind == Lookup::Gradient))};
  const auto append = [&](const Exprs &values) {
    arguments.insert(arguments.end(), values.begin(), values.end());
  };
  append(at.position);
  if (kind == Lookup::Level) append({t.input(2)});
  if (kind == Lookup::Gradient)
    for (const size_t operand : {2, 3}) append(alongAxes(t, t.inputs(operand)));

  Exprs texel{t.service(abi::Service::Sample, arguments)};
  for (const unsigned index : {1, 2, 3})
    texel.push_back(t.primitive(Primitive::ServiceResult, {index}));
  for (Expr &value : texel) {
    value = value.to(Type::U32);
    if (elementOf(t.type()) == Type::F16) value = floatToHalf(value.as(Type::F32));
  }
  if (t.type() == Type::F16x2)
    texel = {join(std::span(texel).first(2), Type::B32), join(std::span(texel).last(2), Type::B32)};

  // The predicate tells whether the texels are resident, and we have no sparse arrays.
  const ptx::Operand &result = t.operand(0);
  if (result.kind != ptx::Operand::Kind::Pair) return t.outputs(0, texel);
  for (size_t i = 0; i < texel.size(); ++i) t.write(result.elements[0].elements[i], texel[i]);
  t.write(result.elements[1], true);
}

void translateQueryTexture(Translator &t) {
  abi::TextureProperty property{};
#define X(name, word)                                                                              \
  if (t.has(word)) property = abi::TextureProperty::name;
  CUWEFT_TEXTURE_PROPERTIES(X)
#undef X
  t.output(0,
           t.service(abi::Service::QueryTexture,
                     {t.read(t.operand(1).elements[0]), t.constant(Type::U32, unsigned(property)),
                      t.has("level") ? t.input(2) : t.constant(Type::U32, 0)}));
}

// As on an H100, it holds only for a reference that the function names, and never for an object.
void translateTestReference(Translator &t) {
  Expr found = t.constant(Type::Pred, false);
  for (const uint32_t index : t.function().variables)
    if (t.kernel().module.variables[index].type == t.type())
      found = found | (t.load(t.locate(index), Type::U64) == t.input(1));
  t.output(0, found);
}

void translateLoadSurface(Translator &t) {
  const size_t count = t.mnemonic().operands[0].length;
  inSurface(
      t, 1, [&](const Address &address) { t.outputs(0, loadVector(t, address, t.type(), count)); },
      [&] { t.outputs(0, Exprs(count, 0)); });
}

void translateStoreSurface(Translator &t) {
  const Exprs values = t.inputs(1);
  inSurface(t, 0, [&](const Address &address) {
    if (t.has("sust")) return storeVector(t, address, values);
    reduceVector(t, address, values, Order::Relaxed);
  });
}

} // namespace cuweft::jit
