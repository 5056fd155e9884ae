add_library(cuweft_cpu STATIC
  launch.cpp
  base/debug_session.cpp
  base/device_clock.cpp
  base/faults.cpp
  base/identity.cpp
  base/worker_pool.cpp
  code/background.cpp
  code/code_cache.cpp
  code/code_settings.cpp
  code/jit_client.cpp
  code/kernel_code.cpp
  code/native_code.cpp
  code/variant_code.cpp
  debug/debugged_block.cpp
  debug/debugged_grid.cpp
  executor/block.cpp
  executor/block_memory.cpp
  executor/cluster.cpp
  executor/deadline.cpp
  executor/event_log.cpp
  executor/fiber.cpp
  executor/large_stack.cpp
  executor/runner.cpp
  executor/scheduler.cpp
  executor/warp_operations.cpp
  program/program.cpp)
target_link_libraries(cuweft_cpu PUBLIC cuweft_ptx cuweft_support Threads::Threads ${CMAKE_DL_LIBS})

set_source_files_properties(code/jit_client.cpp PROPERTIES COMPILE_DEFINITIONS
  CUWEFT_LLVM_LIBRARY="${LLVM_INSTALL_PREFIX}/lib/$<TARGET_FILE_NAME:LLVM>")

add_subdirectory(interpreter)
add_subdirectory(memory)
add_subdirectory(services)

cuweft_compile_in_batches(cuweft_cpu)
