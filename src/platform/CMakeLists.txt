add_library(cuweft_platform STATIC control_group.cpp machine.cpp mapped_pages.cpp process.cpp
  shared_pages.cpp spawn.cpp threads.cpp)
target_link_libraries(cuweft_platform PUBLIC Threads::Threads)
cuweft_compile_in_batches(cuweft_platform)
