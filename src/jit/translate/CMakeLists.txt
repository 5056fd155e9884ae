add_library(cuweft_jit_translate STATIC
  async.cpp
  atomics.cpp
  bits.cpp
  calling_convention.cpp
  comparisons.cpp
  control.cpp
  conversions.cpp
  emitter.cpp
  expr.cpp
  floats.cpp
  integers.cpp
  matrices.cpp
  mbarriers.cpp
  memory.cpp
  observation.cpp
  operands.cpp
  rounding.cpp
  special_registers.cpp
  tensor_maps.cpp
  textures.cpp
  transcendentals.cpp
  translate.cpp
  translator.cpp
  unset_values.cpp
  video.cpp
  warpgroups.cpp
  warps.cpp)
target_link_libraries(cuweft_jit_translate PUBLIC cuweft_jit_ir cuweft_ptx)

cuweft_compile_in_batches(cuweft_jit_translate)
