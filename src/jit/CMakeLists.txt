add_library(cuweft_jit_ir STATIC
  ir/call_graph.cpp ir/context.cpp ir/events.cpp ir/options.cpp ir/passes.cpp ir/primitives.cpp
  ir/vector_primitives.cpp ir/verify.cpp)
target_link_libraries(cuweft_jit_ir PUBLIC cuweft_llvm cuweft_support)

add_subdirectory(translate)

add_library(cuweft_jit_bytecode STATIC
  bytecode/allocate_frame.cpp
  bytecode/bytecode.cpp
  bytecode/code_builder.cpp
  bytecode/legalise.cpp
  bytecode/remove_copies.cpp
  bytecode/select.cpp
  bytecode/select_arithmetic.cpp)
target_link_libraries(cuweft_jit_bytecode PUBLIC cuweft_jit_ir)

add_library(cuweft_jit_native STATIC
  native/expand_accesses.cpp
  native/fit.cpp
  native/link.cpp
  native/masks.cpp
  native/pieces.cpp
  native/schedule.cpp
  native/split.cpp
  native/target.cpp)
target_link_libraries(cuweft_jit_native PUBLIC cuweft_jit_ir ${CMAKE_DL_LIBS})
# The fuzzer has a linker of its own, in place of this file.
set_source_files_properties(native/link.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
foreach(library lldELF lldCommon z zstd)
  find_library(${library}_LIBRARY ${library} HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
  target_link_libraries(cuweft_jit_native PRIVATE ${${library}_LIBRARY})
endforeach()

add_library(cuweft_jit STATIC
  pipeline.cpp
  debug/debug_kernel.cpp
  debug/locals.cpp
  debug/pauses.cpp
  scalar/addresses.cpp
  scalar/calls.cpp
  scalar/inlining.cpp
  scalar/local_memory.cpp
  scalar/local_pointers.cpp
  scalar/polling.cpp
  scalar/simplify.cpp
  scalar/specialise.cpp
  thread/lower_to_threads.cpp
  warp/access.cpp
  warp/agreement.cpp
  warp/block_loop.cpp
  warp/calls.cpp
  warp/divergence.cpp
  warp/emit_arithmetic.cpp
  warp/emit_atomics.cpp
  warp/emit_events.cpp
  warp/emit_memory.cpp
  warp/emit_primitives.cpp
  warp/flow.cpp
  warp/frames.cpp
  warp/lane_addresses.cpp
  warp/liveness.cpp
  warp/locality.cpp
  warp/serial_lanes.cpp
  warp/shape.cpp
  warp/shape_rules.cpp
  warp/step.cpp
  warp/warp_builder.cpp
  warp/widen.cpp)
target_link_libraries(cuweft_jit PUBLIC cuweft_jit_translate cuweft_jit_bytecode cuweft_jit_native
  cuweft_dwarf)
# Two thirds of each file's compile time would go into reading these.
target_precompile_headers(cuweft_jit PRIVATE
  <llvm/Analysis/LoopInfo.h> <llvm/IR/Dominators.h> <llvm/IR/IRBuilder.h> <llvm/IR/Module.h>
  <llvm/IR/PatternMatch.h>)

add_executable(cuweft-jit main.cpp watchdog.cpp)
target_link_libraries(cuweft-jit PRIVATE cuweft_jit)
# The code cache knows a build by its ID.
target_link_options(cuweft-jit PRIVATE LINKER:--build-id)
set_target_properties(cuweft-jit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CUWEFT_PRIVATE_DIR})

cuweft_compile_in_batches(cuweft_jit_ir cuweft_jit_bytecode cuweft_jit_native cuweft_jit)
