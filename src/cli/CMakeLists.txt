find_package(CLI11 REQUIRED)

add_executable(cuweft main.cpp check.cpp debug.cpp doctor.cpp env.cpp run.cpp)
target_link_libraries(cuweft PRIVATE cuweft_check_report cuweft_compiler CLI11::CLI11)
# CLI11 takes three times as long to compile with optimisation.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
file(CREATE_LINK cuweft ${CUWEFT_BIN_DIR}/cuda-gdb SYMBOLIC)

add_executable(compute-sanitizer compute_sanitizer.cpp)
target_link_libraries(compute-sanitizer PRIVATE cuweft_check_report)
set_target_properties(compute-sanitizer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CUWEFT_BIN_DIR})
set_source_files_properties(check.cpp compute_sanitizer.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(cuweft-prof prof.cpp prof_options.cpp)
target_link_libraries(cuweft-prof PRIVATE cuweft_prof_report cuweft_journal cuweft_compiler)
set_target_properties(cuweft-prof PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CUWEFT_BIN_DIR})
add_dependencies(cuweft-prof cuweft_profiler)
foreach(name ncu nsys nvprof nvvp)
  file(CREATE_LINK cuweft-prof ${CUWEFT_BIN_DIR}/${name} SYMBOLIC)
endforeach()

add_executable(nvcc nvcc.cpp)
target_link_libraries(nvcc PRIVATE cuweft_compiler)
add_dependencies(nvcc cuweft_passes)

set_target_properties(cuweft nvcc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CUWEFT_BIN_DIR})

cuweft_compile_in_batches(cuweft)
