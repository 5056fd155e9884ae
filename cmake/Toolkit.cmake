# The build folder has the shape of a CUDA toolkit. src/support/toolkit_layout.h names the same places.

set(CUWEFT_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(CUWEFT_LIB_DIR ${PROJECT_BINARY_DIR}/lib64)
# Outside every search path, so that our driver never hides NVIDIA's.
set(CUWEFT_PRIVATE_DIR ${CUWEFT_LIB_DIR}/cuweft)

file(MAKE_DIRECTORY ${CUWEFT_BIN_DIR} ${CUWEFT_PRIVATE_DIR} ${PROJECT_BINARY_DIR}/nvvm/libdevice)

# Links to the headers, and to CCCL's where CUDA 13 has them. REMOVE_RECURSE follows no link.
set(CUWEFT_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
file(REMOVE_RECURSE ${CUWEFT_INCLUDE_DIR})
file(MAKE_DIRECTORY ${CUWEFT_INCLUDE_DIR})
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include include/*)
foreach(header ${headers})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/${header} ${CUWEFT_INCLUDE_DIR}/${header} SYMBOLIC)
endforeach()
if(EXISTS ${PROJECT_BINARY_DIR}/cccl/include)
  file(CREATE_LINK ../cccl/include ${CUWEFT_INCLUDE_DIR}/cccl SYMBOLIC)
endif()

file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR}/examples SYMBOLIC)

include(${CMAKE_CURRENT_LIST_DIR}/Lacking.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/TargetFolder.cmake)
