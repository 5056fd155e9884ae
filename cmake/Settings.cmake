# How the project's own code is compiled, and the libraries that it uses.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Assertions stay on: a broken invariant must not become a wrong result.
set(CMAKE_CXX_FLAGS_RELEASE -O2)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
include_directories(${PROJECT_SOURCE_DIR}/src)
if(CUWEFT_TOOLCHAIN) # The wheel holds no path of the machine that built it.
  add_compile_options(-ffile-prefix-map=${PROJECT_SOURCE_DIR}/= -ffile-prefix-map=${PROJECT_BINARY_DIR}/=)
else()
  set(CUWEFT_BUILD_ROOT ${PROJECT_BINARY_DIR})
endif()

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
if(CUWEFT_TOOLCHAIN)
  set(LLVM_INSTALL_PREFIX llvm) # In the toolkit.
elseif(CMAKE_SYSROOT) # These are compiled in, and the machine that runs cuweft has no sysroot.
  foreach(place LLVM_INSTALL_PREFIX LLVM_TOOLS_BINARY_DIR)
    string(REPLACE ${CMAKE_SYSROOT} "" ${place} ${${place}})
  endforeach()
endif()

add_library(cuweft_llvm INTERFACE)
target_include_directories(cuweft_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(cuweft_llvm INTERFACE LLVM)
# Code that drives LLVM spends its time inside the library, so optimising it only slows the build.
target_compile_options(cuweft_llvm INTERFACE $<$<CONFIG:Release>:-O1>)

# The headers that users include. They come before any of NVIDIA's on the system's path.
add_library(cuweft_headers INTERFACE)
target_include_directories(cuweft_headers INTERFACE ${PROJECT_SOURCE_DIR}/include)

# Most of a file's compile time goes into the standard library's and LLVM's headers, so these targets
# compile several files as one. Not for archives that users link, which would bring more than is called.
# Any two files of a target may meet, so their private names must differ.
function(cuweft_compile_in_batches)
  set_target_properties(${ARGN} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
endfunction()
