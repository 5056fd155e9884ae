add_library(cuweft_driver OBJECT
  core/active_tool.cpp
  core/context.cpp
  core/device.cpp
  core/device_attributes.cpp
  core/errors.cpp
  core/exit_hints.cpp
  core/host_thread.cpp
  core/launch_attributes.cpp
  core/lock.cpp
  core/object.cpp
  core/scheduler.cpp
  memory/allocation.cpp
  memory/array.cpp
  memory/opengl.cpp
  memory/pool.cpp
  memory/texture.cpp
  memory/transfers.cpp
  code/function.cpp
  code/image.cpp
  code/image_format.cpp
  code/launch.cpp
  code/library.cpp
  code/module.cpp
  code/occupancy.cpp
  graphs/graph.cpp
  graphs/graph_memory.cpp
  graphs/snapshot.cpp
  graphs/update.cpp
  graphs/validation.cpp
  streams/capture.cpp
  streams/event.cpp
  streams/host_call.cpp
  streams/library_work.cpp
  streams/stream.cpp
  streams/value_operations.cpp
  api/allocations.cpp
  api/arrays.cpp
  api/capture.cpp
  api/contexts.cpp
  api/devices.cpp
  api/events.cpp
  api/executable_graphs.cpp
  api/graph_nodes.cpp
  api/graphics.cpp
  api/graphs.cpp
  api/interprocess.cpp
  api/launches.cpp
  api/linking.cpp
  api/logs.cpp
  api/managed_memory.cpp
  api/modules.cpp
  api/occupancy.cpp
  api/pointer_attributes.cpp
  api/pools.cpp
  api/staged_launches.cpp
  api/streams.cpp
  api/tensor_maps.cpp
  api/texture_objects.cpp
  api/texture_references.cpp
  api/transfers.cpp
  api/user_objects.cpp
  api/virtual_memory.cpp
  entry/exports.cpp
  entry/other_forms.cpp)
target_link_libraries(cuweft_driver PUBLIC cuweft_cpu cuweft_headers)

# The CPU device's driver.
add_library(cuda SHARED)
target_link_libraries(cuda PRIVATE cuweft_driver)
set_target_properties(cuda PROPERTIES SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CUWEFT_PRIVATE_DIR})
target_link_options(cuda PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/entry/exports.map
  LINKER:--no-undefined
  # A program may have forwarders of the same names.
  LINKER:-Bsymbolic
  # Its threads and signal handlers outlive a dlclose.
  LINKER:-z,nodelete)

# What -lcuda finds.
add_library(cuda_static STATIC entry/forwarders.cpp)
target_link_libraries(cuda_static PUBLIC cuweft_loader)
set_target_properties(cuda_static PROPERTIES
  OUTPUT_NAME cuda
  ARCHIVE_OUTPUT_DIRECTORY ${CUWEFT_LIB_DIR})

cuweft_compile_in_batches(cuweft_driver)
# Its macros must not reach other files.
set_source_files_properties(entry/exports.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
