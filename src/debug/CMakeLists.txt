add_library(cuweft_dwarf STATIC
  dwarf/assembly.cpp dwarf/device_info.cpp dwarf/entries.cpp dwarf/frame_variables.cpp
  dwarf/host_dwarf.cpp)
target_link_libraries(cuweft_dwarf PUBLIC cuweft_ptx)
# Only for the names of DWARF's constants.
target_include_directories(cuweft_dwarf SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_compile_definitions(cuweft_dwarf PUBLIC LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING=1)
target_compile_options(cuweft_dwarf PRIVATE $<$<CONFIG:Release>:-O1>)

file(GLOB_RECURSE extension CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} gdb/*.py)
foreach(file ${extension})
  configure_file(${file} ${CUWEFT_PRIVATE_DIR}/${file} COPYONLY)
endforeach()

cuweft_compile_in_batches(cuweft_dwarf)
