# A batch of its own, which a test replaces with an instrumented build.
add_library(cuweft_memory OBJECT
  address_space.cpp
  capacity.cpp
  free_ranges.cpp
  heap.cpp
  host_pages.cpp
  memory_window.cpp
  usage.cpp)
target_link_libraries(cuweft_memory PRIVATE cuweft_support)
cuweft_compile_in_batches(cuweft_memory)
target_sources(cuweft_cpu PRIVATE $<TARGET_OBJECTS:cuweft_memory>)
