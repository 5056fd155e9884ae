# What the wheel needs beyond any other installation: it brings its own LLVM, and depends on nothing
# of the machine but glibc and libgcc_s.

set(llvm ${PROJECT_BINARY_DIR}/llvm)
set(tools ${CUWEFT_TOOLCHAIN}/bin)
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.a
  OUTPUT_VARIABLE static_cxx OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET static_cxx PARENT_PATH gcc)

add_custom_command(OUTPUT ${llvm}/bin/clang++
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/bundle-llvm make ${CUWEFT_TOOLCHAIN} ${gcc} ${llvm}
  DEPENDS ${PROJECT_SOURCE_DIR}/scripts/bundle-llvm COMMENT "Bundling LLVM")
add_custom_target(cuweft_bundled_llvm ALL DEPENDS ${llvm}/bin/clang++)
install(DIRECTORY ${llvm} DESTINATION ${root} USE_SOURCE_PERMISSIONS)
install(DIRECTORY ${PROJECT_BINARY_DIR}/licences DESTINATION ${documents})

# Only these two run with LLVM, in processes of their own.
set(with_llvm cuweft-jit cuweft_passes)
set_target_properties(${with_llvm} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../../llvm/lib)
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY WORKING_DIRECTORY \${CMAKE_INSTALL_PREFIX}/${root}/lib64/cuweft
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/bundle-llvm adopt ${CUWEFT_TOOLCHAIN} cuweft-jit passes.so)")

# The rest each keep a C++ library to themselves, as a user's process may have any other.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/only_c.map CONTENT "{ local: _Z*; };\n")
foreach(target ${cuweft_targets})
  get_target_property(type ${target} TYPE)
  if(type MATCHES "EXECUTABLE|SHARED|MODULE" AND NOT target IN_LIST with_llvm AND NOT target MATCHES "^plain_")
    target_link_options(${target} PRIVATE -static-libstdc++ -pthread -ldl -lrt LINKER:--exclude-libs=libstdc++.a
      LINKER:--strip-debug,--version-script=${PROJECT_BINARY_DIR}/only_c.map)
    # An old libgcc_s cannot convert halves.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${gcc}/libgcc.a)
  endif()
endforeach()

# So do the archives that users link, perhaps with an older GCC. Each becomes one object that shows only
# the API, and the loader, which the runtime and -lcuda must share.
function(cuweft_seal target place)
  set(sealed ${PROJECT_BINARY_DIR}/sealed/${place})
  cmake_path(GET place PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/sealed/${folder})
  add_custom_command(OUTPUT ${sealed} DEPENDS ${target} VERBATIM
    COMMAND ${tools}/ld.lld -r --force-group-allocation --whole-archive $<TARGET_FILE:${target}>
            --no-whole-archive ${static_cxx} -o ${target}.o
    COMMAND ${tools}/llvm-objcopy --strip-debug --wildcard --keep-global-symbol=cu* --keep-global-symbol=__cu*
            --keep-global-symbol=_ZN6cuweft6loader* --weaken-symbol=_ZN6cuweft6loader* ${target}.o
    COMMAND ${tools}/llvm-ar rcs ${sealed} ${target}.o)
  add_custom_target(sealed_${target} ALL DEPENDS ${sealed})
  install(FILES ${sealed} DESTINATION ${root}/${folder})
endfunction()

cuweft_seal(cudart_static lib64/libcudart_static.a)
cuweft_seal(cuda_static lib64/libcuda.a)
cuweft_seal(cufft_callbacks lib64/cuweft/libcufft_callbacks.a)
