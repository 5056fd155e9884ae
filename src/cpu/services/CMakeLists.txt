target_sources(cuweft_cpu PRIVATE
  device_heap.cpp
  format.cpp
  services.cpp)
