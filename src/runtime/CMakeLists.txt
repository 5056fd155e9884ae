add_library(cuweft_runtime OBJECT
  api/arrays.cpp
  api/copies.cpp
  api/devices.cpp
  api/graphs.cpp
  api/kernels.cpp
  api/memory.cpp
  api/opengl.cpp
  api/properties.cpp
  api/texture_objects.cpp
  api/texture_references.cpp
  contexts.cpp
  copy.cpp
  device_queue.cpp
  driver.cpp
  entry_points.cpp
  errors.cpp
  formats.cpp
  launch.cpp
  module.cpp
  nested_launch.cpp
  registry.cpp
  sampling.cpp)
target_link_libraries(cuweft_runtime PUBLIC cuweft_headers Threads::Threads)
target_compile_definitions(cuweft_runtime PRIVATE CUWEFT_NO_OLDER_SIGNATURES)

add_library(cudart_static STATIC)
add_library(cudart SHARED)
target_link_libraries(cudart_static PUBLIC cuweft_runtime cuweft_loader)
target_link_libraries(cudart PRIVATE cuweft_runtime cuweft_loader)
# NVIDIA's runtime cannot read our programs' device code, so the loader must not take it for ours.
set_target_properties(cudart PROPERTIES SOVERSION 13.cuweft)
# Threads, and handlers at exit, may still need it after the last plug-in that used it is closed.
target_link_options(cudart PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
set_target_properties(cudart cudart_static PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${CUWEFT_LIB_DIR}
  LIBRARY_OUTPUT_DIRECTORY ${CUWEFT_LIB_DIR})

# Build systems name it, but the device's runtime is in libdevice. This is an empty archive.
file(CONFIGURE OUTPUT ${CUWEFT_LIB_DIR}/libcudadevrt.a CONTENT "!<arch>\n")

# A tail call would take the entry point's name off the stacks that the checker reports.
set_source_files_properties(entry_points.cpp PROPERTIES COMPILE_OPTIONS -fno-optimize-sibling-calls)
