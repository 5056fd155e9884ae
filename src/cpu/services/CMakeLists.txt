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
