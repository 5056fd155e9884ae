add_library(cuweft_driver OBJECT
  code/function.cpp
  code/image.cpp
  code/image_format.cpp
  code/launch.cpp
  code/launch_attributes.cpp
  code/library.cpp
  code/linker.cpp
  code/module.cpp
  code/occupancy.cpp
  code/staged_launch.cpp
  core/active_tool.cpp
  core/context.cpp
  core/context_calls.cpp
  core/device.cpp
  core/device_attributes.cpp
  core/errors.cpp
  core/exit_hints.cpp
  core/host_thread.cpp
  core/lock.cpp
  core/object.cpp
  entry/exports.cpp
  entry/other_forms.cpp
  graphics/opengl.cpp
  graphics/resources.cpp
  graphs/executable.cpp
  graphs/graph.cpp
  graphs/graph_calls.cpp
  graphs/graph_memory.cpp
  graphs/node_calls.cpp
  graphs/plan.cpp
  graphs/update.cpp
  graphs/user_object.cpp
  graphs/validation.cpp
  memory/allocation.cpp
  memory/allocation_calls.cpp
  memory/array.cpp
  memory/interprocess.cpp
  memory/managed.cpp
  memory/pointer_attributes.cpp
  memory/pool.cpp
  memory/tensor_map.cpp
  memory/transfer_calls.cpp
  memory/transfers.cpp
  memory/virtual_memory.cpp
  streams/capture.cpp
  streams/event.cpp
  streams/host_call.cpp
  streams/library_work.cpp
  streams/scheduler.cpp
  streams/stream.cpp
  streams/stream_calls.cpp
  streams/value_operations.cpp
  textures/description.cpp
  textures/objects.cpp
  textures/references.cpp)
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
