add_library(cuweft_device_symbols STATIC device_symbols.cpp)

# Clang loads this, and provides the LLVM that it calls.
add_library(cuweft_passes MODULE
  passes/addresses.cpp passes/alignment.cpp passes/debug_info.cpp
  passes/device_passes.cpp passes/host_passes.cpp
  passes/math_builtins.cpp passes/nested_launches.cpp passes/plugin.cpp
  passes/speculation.cpp passes/unrolling.cpp)
target_link_libraries(cuweft_passes PRIVATE cuweft_llvm cuweft_device_symbols cuweft_headers)
set_target_properties(cuweft_passes PROPERTIES
  PREFIX "" OUTPUT_NAME passes LIBRARY_OUTPUT_DIRECTORY ${CUWEFT_PRIVATE_DIR})

add_library(cuweft_compiler STATIC
  architecture.cpp build.cpp clang_command.cpp cuda_source.cpp diagnostics.cpp flags.cpp
  foreign_toolkit.cpp host_tools.cpp options.cpp program_cache.cpp ptx_check.cpp
  dialect/dialect.cpp dialect/remedies.cpp dialect/source_text.cpp)
target_link_libraries(cuweft_compiler PUBLIC cuweft_command cuweft_device_symbols cuweft_dwarf)
# The driver spends its time waiting for Clang, so optimising it only slows our own build.
target_compile_options(cuweft_compiler PRIVATE $<$<CONFIG:Release>:-O1>)

configure_file(ld.sh ${CUWEFT_PRIVATE_DIR}/linker/ld COPYONLY)

add_library(nvrtc SHARED nvrtc/api.cpp nvrtc/program.cpp)
target_link_libraries(nvrtc PRIVATE cuweft_compiler cuweft_headers)
set_target_properties(nvrtc PROPERTIES SOVERSION 13 LIBRARY_OUTPUT_DIRECTORY ${CUWEFT_LIB_DIR})

cuweft_compile_in_batches(cuweft_passes cuweft_compiler nvrtc)
