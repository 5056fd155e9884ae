cmake_minimum_required(VERSION 3.25)
project(cuweft VERSION 0.2.0 LANGUAGES C CXX)

option(CUWEFT_BUILD_TESTS "Build the tests" ON)

include(cmake/Settings.cmake)
include(cmake/Toolkit.cmake)

# In order of dependency: a folder uses only those before it.
foreach(component platform support ptx debug jit cpu loader driver mpi runtime libs libdevice command
    compiler analysis check smi prof python cli)
  add_subdirectory(src/${component})
endforeach()
include(cmake/Install.cmake)
if(CUWEFT_TOOLCHAIN)
  include(cmake/Portable.cmake)
endif()

if(CUWEFT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
