add_library(cuweft_random_kernels STATIC
  asynchrony.cpp control.cpp generator.cpp indexes.cpp kernel.cpp memory.cpp shrink.cpp values.cpp
  warps.cpp)
target_include_directories(cuweft_random_kernels PUBLIC .)

# It opens a driver by path, so a copy of it runs on a GPU machine that lacks cuweft.
add_executable(differential device.cpp main.cpp panel.cpp worker.cpp)
target_link_libraries(differential PRIVATE
  cuweft_random_kernels cuweft_headers fmt::fmt-header-only Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(differential PRIVATE CUWEFT_DRIVER_PATH="${CUWEFT_PRIVATE_DIR}/libcuda.so.1")

cuweft_compile_in_batches(cuweft_random_kernels differential)

# The time goes into compiling the kernels.
target_compile_options(cuweft_random_kernels PRIVATE -O0)
target_compile_options(differential PRIVATE -O0)

add_test(NAME differential COMMAND differential --count 60)
add_test(NAME differential_tiers_and_calls
  COMMAND differential --seed 200 --count 40 --executors thread,calls)
add_test(NAME differential_unoptimised COMMAND differential --seed 100 --count 15)
set_tests_properties(differential_unoptimised PROPERTIES ENVIRONMENT CUWEFT_DISABLE=all)

# Kernels on which the executors once disagreed.
file(GLOB reproducers CONFIGURE_DEPENDS found/*.ptx)
foreach(reproducer ${reproducers})
  cmake_path(GET reproducer STEM name)
  add_test(NAME differential_${name} COMMAND differential --no-shrink --replay ${reproducer})
endforeach()

cuweft_unit_test(random_kernels_test SOURCES generator_test.cpp LIBRARIES cuweft_random_kernels cuweft_ptx)
