target_sources(cuweft_cpu PRIVATE
  address_space.cpp
  capacity.cpp
  free_ranges.cpp
  heap.cpp
  shared_pages.cpp)
