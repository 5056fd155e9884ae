# Meson looks for headers and libraries only under targets/, where NVIDIA's toolkit has them. A wheel
# holds no links, so each file there names the real one.

set(CUWEFT_TARGETS_DIR ${PROJECT_BINARY_DIR}/targets)
set(folder ${CUWEFT_TARGETS_DIR}/${CMAKE_SYSTEM_PROCESSOR}-linux)
file(REMOVE_RECURSE ${CUWEFT_TARGETS_DIR})

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} include/*)
foreach(header ${headers})
  string(REGEX REPLACE "[^/]+/" ../ up targets/target/${header})
  cmake_path(GET up PARENT_PATH up)
  file(WRITE ${folder}/${header} "#include \"${up}/${header}\"\n")
endforeach()

set(shared cublas cublasLt cudart cufft curand cusolver cusparse nvJitLink nvidia-ml nvrtc nvvm)
set(static cuda cudadevrt culibos nvToolsExt
  cublas_static cublasLt_static cudart_static cufft_static curand_static cusolver_static cusparse_static)
list(TRANSFORM shared APPEND .so)
list(TRANSFORM static APPEND .a)
foreach(library ${shared} ${static})
  file(WRITE ${folder}/lib/lib${library} "INPUT(../../../lib64/lib${library})\n")
endforeach()
