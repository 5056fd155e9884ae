add_library(cuweft_library_common STATIC common/call.cpp common/elements.cpp common/library.cpp)
target_link_libraries(cuweft_library_common PUBLIC cuweft_loader cuweft_headers)
target_sources(cuweft_library_common PRIVATE $<TARGET_OBJECTS:cuweft_loader>)

function(cuweft_library name version)
  cmake_parse_arguments(PARSE_ARGV 2 its "" ONLY_STATIC "")
  add_library(${name} SHARED ${its_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE cuweft_library_common)
  # On a GPU it opens NVIDIA's library of the plain version, which must not be taken for this one.
  set_target_properties(${name} PROPERTIES
    SOVERSION ${version}.cuweft
    LIBRARY_OUTPUT_DIRECTORY ${CUWEFT_LIB_DIR})
  # Streams and graphs hold its code.
  target_link_options(${name} PRIVATE LINKER:--no-undefined LINKER:-z,nodelete)
  # Builds that ask for the static form get this one too: a linker reads the text as a script.
  file(CONFIGURE OUTPUT ${CUWEFT_LIB_DIR}/lib${name}_static.a
    CONTENT "INPUT(${its_ONLY_STATIC} lib${name}.so)\n")
endfunction()

# NVIDIA's static libraries need this one, so builds name it. It is an empty archive.
file(CONFIGURE OUTPUT ${CUWEFT_LIB_DIR}/libculibos.a CONTENT "!<arch>\n")

add_library(cuweft_blas STATIC blas/fortran.cpp blas/handle.cpp blas/lu.cpp blas/product.cpp)
target_link_libraries(cuweft_blas PUBLIC cuweft_library_common)
cuweft_library(cublas 13 blas/entry_points.cpp blas/extensions.cpp blas/factorisations.cpp
  blas/routine.cpp blas/vectors.cpp)
cuweft_library(cublasLt 13 blas/lt.cpp)
target_link_libraries(cublas PRIVATE cuweft_blas)
target_link_libraries(cublasLt PRIVATE cuweft_blas)
# These only check arguments and pass them on, so optimising them would only slow the build.
set_source_files_properties(blas/entry_points.cpp blas/lt.cpp PROPERTIES
  COMPILE_OPTIONS -O0)
# Its loops must become vector code.
set_source_files_properties(blas/vectors.cpp PROPERTIES COMPILE_OPTIONS -O3)

cuweft_library(cusolver 12 solver/entry_points.cpp solver/factorisations.cpp solver/problem.cpp
  solver/spectra.cpp solver/systems.cpp)
cuweft_compile_in_batches(cusolver)
target_link_libraries(cusolver PRIVATE cuweft_blas)
set_source_files_properties(solver/entry_points.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)

find_path(BOOST_INCLUDE_DIR boost/random/sobol.hpp REQUIRED)
cuweft_library(curand 10 random/directions.cpp random/entry_points.cpp random/sequence.cpp random/twister.cpp)
# Its leaps are long sums of arrays, which must become vector code.
set_source_files_properties(random/twister.cpp PROPERTIES COMPILE_OPTIONS -O3)
target_include_directories(curand SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})

add_library(cufft_callbacks STATIC fft/callback_kernels.cpp)
target_link_libraries(cufft_callbacks PRIVATE cuweft_headers)
set_target_properties(cufft_callbacks PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CUWEFT_PRIVATE_DIR})
cuweft_library(cufft 12 fft/entry_points.cpp fft/line.cpp fft/plan.cpp fft/multi_gpu.cpp fft/transform.cpp
  ONLY_STATIC cuweft/libcufft_callbacks.a)
# A product of complex numbers is then four multiplications, with no check for infinities.
set_source_files_properties(fft/line.cpp PROPERTIES COMPILE_OPTIONS -fcx-limited-range)

cuweft_library(cusparse 12 sparse/blocks.cpp sparse/conversions.cpp sparse/descriptors.cpp
  sparse/entry_points.cpp sparse/factorisations.cpp sparse/products.cpp sparse/sparse_results.cpp
  sparse/storage.cpp sparse/triangles.cpp)
cuweft_compile_in_batches(cusparse)
set_source_files_properties(sparse/entry_points.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
