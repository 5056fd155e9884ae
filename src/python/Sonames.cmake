# Python's packages ask for NVIDIA's libraries by their plain sonames. These libraries have such a name
# and its symbol version, hold nothing, and lead to ours. Only `cuweft run` and `cuweft env` put
# their folder on a path, and only where there is no GPU to use.

set(sonames ${CUWEFT_PRIVATE_DIR}/sonames)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/sonames/empty.c CONTENT "")

foreach(library cudart cublas cublasLt cufft curand cusolver cusparse nvJitLink nvvm)
  get_target_property(version ${library} SOVERSION)
  string(REPLACE .cuweft "" soname lib${library}.so.${version})
  set(versions ${PROJECT_BINARY_DIR}/sonames/${library}.map)
  file(CONFIGURE OUTPUT ${versions} CONTENT "${soname} {};\n")
  add_library(plain_${library} SHARED ${PROJECT_BINARY_DIR}/sonames/empty.c)
  target_link_libraries(plain_${library} PRIVATE ${library})
  target_link_options(plain_${library} PRIVATE LINKER:--no-as-needed LINKER:--version-script=${versions})
  set_target_properties(plain_${library} PROPERTIES
    OUTPUT_NAME ${soname} PREFIX "" SUFFIX "" LIBRARY_OUTPUT_DIRECTORY ${sonames})
endforeach()

# Under the profiler, the driver's soname goes to the forwarders of -lcuda, which let it see the calls.
add_library(traced_driver SHARED ../driver/entry/forwarders.cpp)
target_link_libraries(traced_driver PRIVATE cuweft_loader)
target_link_options(traced_driver PRIVATE LINKER:-soname=libcuda.so.1)
set_target_properties(traced_driver PROPERTIES
  NO_SONAME ON PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CUWEFT_PRIVATE_DIR})
