# scripts/fuzz builds the targets for libFuzzer, with the build type Fuzz. In any other build they
# are tests, which replay the inputs that we keep and some seeded mutants of them.

add_library(fuzz_ptx_support STATIC ptx_checks.cpp ptx_mutator.cpp)
target_link_libraries(fuzz_ptx_support PUBLIC cuweft_ptx)

if(CMAKE_BUILD_TYPE STREQUAL Fuzz)
  add_library(fuzz_main INTERFACE)
  target_link_options(fuzz_main INTERFACE -fsanitize=fuzzer)
  # The rest spends its time in libraries, and would take three times as long to build.
  target_compile_options(cuweft_ptx PRIVATE -O1)
  target_compile_options(cuweft_command PRIVATE -O1)
  set(compiler ${PROJECT_SOURCE_DIR}/src/compiler)
  set_source_files_properties(${compiler}/options.cpp DIRECTORY ${compiler} PROPERTIES COMPILE_OPTIONS -O1)
  set(optimisation -O1)
else()
  add_library(fuzz_main OBJECT replay.cpp)
  set(optimisation -O0)
endif()
add_compile_options(-O0)
target_compile_options(fuzz_ptx_support PRIVATE ${optimisation})

# cuweft_fuzz_target(NAME MUTANTS LIBRARY...)
function(cuweft_fuzz_target name mutants)
  add_executable(fuzz_${name} ${name}_target.cpp)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_main ${ARGN})
  add_test(NAME fuzz_${name}
    COMMAND fuzz_${name} ${mutants} ${CMAKE_CURRENT_SOURCE_DIR}/inputs/${name})
endfunction()

cuweft_fuzz_target(ptx 500 fuzz_ptx_support cuweft_jit)
cuweft_fuzz_target(image 2000 fuzz_ptx_support cuweft_headers)
target_sources(fuzz_image PRIVATE ${PROJECT_SOURCE_DIR}/src/driver/code/image_format.cpp)
cuweft_fuzz_target(nvcc 2000 cuweft_compiler)
cuweft_fuzz_target(suppressions 2000 cuweft_check_report cuweft_command)

add_test(NAME limits COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_limits.py)
set_tests_properties(limits PROPERTIES ENVIRONMENT DRIVER=${CUWEFT_PRIVATE_DIR}/libcuda.so.1)
