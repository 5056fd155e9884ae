# What our command-line programs share.
add_library(cuweft_command STATIC encoding.cpp error.cpp files.cpp process.cpp toolkit.cpp words.cpp)
target_link_libraries(cuweft_command PUBLIC cuweft_support ${CMAKE_DL_LIBS})
target_compile_definitions(cuweft_command
  PUBLIC CUWEFT_VERSION="${PROJECT_VERSION}"
  PRIVATE CUWEFT_LLVM_ROOT="${LLVM_INSTALL_PREFIX}" CUWEFT_LLVM_MAJOR=${LLVM_VERSION_MAJOR})
target_compile_options(cuweft_command PRIVATE $<$<CONFIG:Release>:-O1>)

cuweft_compile_in_batches(cuweft_command)
