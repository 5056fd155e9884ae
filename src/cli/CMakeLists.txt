add_executable(cuweft main.cpp check.cpp command_line.cpp compute_sanitizer.cpp debug.cpp doctor.cpp
  env.cpp environment.cpp examples.cpp prof.cpp prof_options.cpp run.cpp)
target_link_libraries(cuweft PRIVATE
  cuweft_check_report cuweft_prof_report cuweft_journal cuweft_compiler CLI11::CLI11)
# CLI11 takes three times as long to compile with optimisation.
target_compile_options(cuweft PRIVATE -O0)
foreach(name compute-sanitizer cuda-gdb ncu nsys nvprof nvvp ptxas)
  # Not a link, as a wheel holds none.
  file(REMOVE ${CUWEFT_BIN_DIR}/${name})
  configure_file(alias.sh ${CUWEFT_BIN_DIR}/${name} COPYONLY)
endforeach()

add_executable(nvcc nvcc.cpp)
target_link_libraries(nvcc PRIVATE cuweft_compiler)
add_dependencies(nvcc cuweft_passes)

set_target_properties(cuweft nvcc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CUWEFT_BIN_DIR})

cuweft_compile_in_batches(cuweft)
