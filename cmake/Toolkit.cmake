# The build folder has the shape of a CUDA toolkit. src/support/toolkit.h names the same places.

set(CUWEFT_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(CUWEFT_LIB_DIR ${PROJECT_BINARY_DIR}/lib64)
# Outside every search path, so that our driver never hides NVIDIA's.
set(CUWEFT_PRIVATE_DIR ${CUWEFT_LIB_DIR}/cuweft)

file(MAKE_DIRECTORY ${CUWEFT_BIN_DIR} ${CUWEFT_PRIVATE_DIR})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
# CMake knows the root of a toolkit by this folder.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/nvvm/libdevice)

include(${CMAKE_CURRENT_LIST_DIR}/Lacking.cmake)
