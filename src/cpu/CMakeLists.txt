add_library(cuweft_cpu STATIC)
target_link_libraries(cuweft_cpu PUBLIC cuweft_support Threads::Threads ${CMAKE_DL_LIBS})

target_sources(cuweft_cpu PRIVATE program.cpp)
target_link_libraries(cuweft_cpu PUBLIC cuweft_ptx)
add_subdirectory(memory)
add_subdirectory(services)
