# Clang loads these two as one plugin, and provides the Clang and LLVM that they call.
add_library(cuweft_dialect OBJECT
  dialect/entities.cpp dialect/expression_remedies.cpp dialect/faults.cpp dialect/frontend.cpp
  dialect/function_remedies.cpp dialect/host_calls.cpp dialect/lambdas.cpp dialect/macros.cpp
  dialect/mender.cpp dialect/syntax_remedies.cpp dialect/tokens.cpp dialect/variable_remedies.cpp)
target_link_libraries(cuweft_dialect PRIVATE cuweft_llvm)

add_library(cuweft_passes MODULE
  passes/addresses.cpp passes/alignment.cpp passes/debug_info.cpp
  passes/device_passes.cpp passes/host_passes.cpp passes/line_info.cpp passes/local_atomics.cpp
  passes/math_builtins.cpp passes/names.cpp passes/nested_launches.cpp passes/nvvm_ir.cpp
  passes/parameters.cpp passes/plugin.cpp passes/speculation.cpp passes/unrolling.cpp
  passes/unset_variables.cpp)
target_link_libraries(cuweft_passes PRIVATE cuweft_dialect cuweft_llvm cuweft_ptx cuweft_headers)
set_target_properties(cuweft_passes PROPERTIES
  PREFIX "" OUTPUT_NAME passes LIBRARY_OUTPUT_DIRECTORY ${CUWEFT_PRIVATE_DIR})

add_library(cuweft_compiler STATIC
  architecture.cpp build.cpp clang_command.cpp cuda_source.cpp device_code.cpp diagnostics.cpp
  flags.cpp foreign_toolkit.cpp host_tools.cpp options.cpp program_cache.cpp ptxas.cpp)
target_link_libraries(cuweft_compiler PUBLIC cuweft_command cuweft_dwarf)
# The driver spends its time waiting for Clang, so optimising it only slows our own build.
target_compile_options(cuweft_compiler PRIVATE $<$<CONFIG:Release>:-O1>)

configure_file(ld.sh ${CUWEFT_PRIVATE_DIR}/linker/ld COPYONLY)

add_library(nvrtc SHARED nvrtc/api.cpp nvrtc/program.cpp)
target_link_libraries(nvrtc PRIVATE cuweft_compiler cuweft_headers)
set_target_properties(nvrtc PROPERTIES SOVERSION 13 LIBRARY_OUTPUT_DIRECTORY ${CUWEFT_LIB_DIR})

add_library(nvvm SHARED nvvm/api.cpp nvvm/program.cpp)
add_library(nvJitLink SHARED jitlink/api.cpp)
target_link_libraries(nvvm PRIVATE cuweft_compiler cuweft_headers)
target_link_libraries(nvJitLink PRIVATE cuweft_compiler cuweft_headers)
# Where there is a GPU, Python's packages must still find NVIDIA's.
set_target_properties(nvvm PROPERTIES SOVERSION 4.cuweft LIBRARY_OUTPUT_DIRECTORY ${CUWEFT_LIB_DIR})
set_target_properties(nvJitLink PROPERTIES SOVERSION 13.cuweft LIBRARY_OUTPUT_DIRECTORY ${CUWEFT_LIB_DIR})

cuweft_compile_in_batches(cuweft_dialect cuweft_passes cuweft_compiler nvrtc nvvm)
