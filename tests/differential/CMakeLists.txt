add_library(cuweft_random_kernels STATIC
  control.cpp generator.cpp indexes.cpp kernel.cpp memory.cpp shrink.cpp values.cpp warps.cpp)
target_include_directories(cuweft_random_kernels PUBLIC .)

# It opens a driver by path, so a copy of it runs on a GPU machine that lacks cuweft.
add_executable(differential device.cpp main.cpp panel.cpp worker.cpp)
target_link_libraries(differential PRIVATE
  cuweft_random_kernels cuweft_headers fmt::fmt-header-only Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(differential PRIVATE CUWEFT_DRIVER_PATH="${CUWEFT_PRIVATE_DIR}/libcuda.so.1")

# The time goes into compiling the kernels.
target_compile_options(cuweft_random_kernels PRIVATE -O0)
target_compile_options(differential PRIVATE -O0)

add_test(NAME differential COMMAND differential --count 60)
cuweft_unit_test(random_kernels_test SOURCES generator_test.cpp LIBRARIES cuweft_random_kernels cuweft_ptx)
