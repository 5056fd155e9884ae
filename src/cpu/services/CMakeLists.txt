target_sources(cuweft_cpu PRIVATE
  device_heap.cpp
  format.cpp
  matrix/accumulate.cpp
  matrix/tensor_core.cpp
  services.cpp
  texture/filter.cpp
  texture/sampler.cpp
  texture/texture.cpp)
# For the narrow float formats.
target_link_libraries(cuweft_cpu PRIVATE cuweft_headers)
# They pass wide vectors only to functions that are inlined.
set_source_files_properties(matrix/accumulate.cpp matrix/tensor_core.cpp
  TARGET_DIRECTORY cuweft_cpu PROPERTIES COMPILE_OPTIONS -Wno-psabi)
