add_library(cuweft_cpu STATIC)
target_link_libraries(cuweft_cpu PUBLIC cuweft_support Threads::Threads ${CMAKE_DL_LIBS})

add_subdirectory(memory)
add_subdirectory(services)
