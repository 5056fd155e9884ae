# The device's mathematical library and runtime, as bitcode that the compiler links into programs.
find_program(CUWEFT_CLANG NAMES clang++-22 clang++ NAMES_PER_DIR HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

# Bitcode holds its source's name with its folder, so the sources come through stdin.
set(libdevice ${CUWEFT_PRIVATE_DIR}/libdevice.bc)
add_custom_command(
  OUTPUT ${libdevice}
  COMMAND ${CUWEFT_CLANG} --no-default-config --target=nvptx64-nvidia-cuda -march=sm_50
          --cuda-path=/nonexistent -nogpulib -nostdlibinc -std=c++20 -O2 -Wall -Wextra
          -fno-exceptions -ffp-contract=off -fno-math-errno
          -ffile-prefix-map=${PROJECT_SOURCE_DIR}/= -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/include
          # The program's own switches decide these.
          -Xclang -fdenormal-fp-math-f32=dynamic -mllvm -nvvm-reflect-enable=false
          -MD -MF libdevice.d -emit-llvm -I${CMAKE_CURRENT_SOURCE_DIR} -x c++ -c - < ${CMAKE_CURRENT_SOURCE_DIR}/libdevice.cpp -o ${libdevice}
  DEPENDS libdevice.cpp
  DEPFILE libdevice.d
  COMMENT "Building libdevice")

# Where other compilers look for it, with the symbols that only they need.
set(whole ${PROJECT_BINARY_DIR}/nvvm/libdevice/libdevice.10.bc)
add_custom_command(
  OUTPUT ${whole}
  COMMAND ${CUWEFT_CLANG} --no-default-config -x cuda --cuda-device-only --cuda-gpu-arch=sm_70
          --cuda-feature=+ptx87 --cuda-path=/nonexistent -nogpulib -nogpuinc -std=c++20 -O2
          -Wno-unknown-cuda-version -Wno-return-type-c-linkage -I${PROJECT_SOURCE_DIR}/include -include cuda_runtime.h
          -Xclang -fdenormal-fp-math-f32=dynamic -Xclang -disable-llvm-passes
          -Xclang -mlink-bitcode-file -Xclang ${libdevice}
          -MD -MF intrinsics.d -emit-llvm -c - < ${CMAKE_CURRENT_SOURCE_DIR}/intrinsics.cu -o ${whole}
  DEPENDS intrinsics.cu ${libdevice}
  DEPFILE intrinsics.d
  COMMENT "Building libdevice's intrinsics")
add_custom_target(cuweft_libdevice ALL DEPENDS ${whole})
