# The toolchain of the wheel: conda-forge's LLVM and libraries, for glibc 2.28. Nothing of the machine's
# own compilers is used, so the result runs on any Linux since 2018.

if(NOT DEFINED ENV{CUWEFT_TOOLCHAIN}) # CMake reads this file again for each of its trials.
  set(ENV{CUWEFT_TOOLCHAIN} ${CMAKE_BINARY_DIR}/toolchain)
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_LIST_DIR}/../scripts/fetch_toolchain.py ${CMAKE_BINARY_DIR})
endif()
set(CUWEFT_TOOLCHAIN $ENV{CUWEFT_TOOLCHAIN})

file(GLOB sysroot ${CUWEFT_TOOLCHAIN}/*/sysroot)
set(CMAKE_C_COMPILER ${CUWEFT_TOOLCHAIN}/bin/clang)
set(CMAKE_CXX_COMPILER ${CUWEFT_TOOLCHAIN}/bin/clang++)
foreach(language C CXX)
  # Its configuration would put its own path into every binary.
  set(CMAKE_${language}_FLAGS_INIT "--no-default-config --sysroot=${sysroot} -ffunction-sections -fdata-sections")
endforeach()
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-fuse-ld=lld -Wl,--gc-sections")
endforeach()

set(CMAKE_FIND_ROOT_PATH ${CUWEFT_TOOLCHAIN})
set(CMAKE_PREFIX_PATH ${CUWEFT_TOOLCHAIN})
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
