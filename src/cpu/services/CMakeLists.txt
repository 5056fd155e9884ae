target_sources(cuweft_cpu PRIVATE
  async/async_unit.cpp
  async/bulk_copies.cpp
  async/elements.cpp
  async/operation.cpp
  async/products.cpp
  async/small_copies.cpp
  async/tensor_box.cpp
  device_heap.cpp
  format.cpp
  matrix/accumulate.cpp
  matrix/float_tiles.cpp
  matrix/registers.cpp
  matrix/tensor_core.cpp
  matrix/warpgroup.cpp
  services.cpp
  texture/filter.cpp
  texture/sampler.cpp
  texture/texture.cpp)
# For the narrow float formats.
target_link_libraries(cuweft_cpu PRIVATE cuweft_headers)
# They pass wide vectors only to functions that are inlined.
set_source_files_properties(matrix/accumulate.cpp matrix/float_tiles.cpp matrix/tensor_core.cpp
  TARGET_DIRECTORY cuweft_cpu PROPERTIES COMPILE_OPTIONS -Wno-psabi)
