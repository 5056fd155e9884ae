cuweft_unit_test(driver_test SOURCES driver_test.cpp LIBRARIES cuda cuweft_headers ${CMAKE_DL_LIBS})
set_tests_properties(driver_test PROPERTIES ENVIRONMENT "CUWEFT_CPU_DEVICES=2;CUWEFT_MEMORY=64M")

find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
cuweft_unit_test(opengl_test SOURCES opengl_test.cpp
  LIBRARIES cuda cudart cuweft_headers OpenGL::OpenGL OpenGL::EGL)
set_tests_properties(opengl_test PROPERTIES ENVIRONMENT "LIBGL_ALWAYS_SOFTWARE=1;CUWEFT_DEVICE=cpu")

# The driver and its memory again, instrumented. As a few large files they build in a fifth of the
# time. It lies beside the driver, which is where the JIT is looked for.
get_target_property(driver_sources cuweft_driver SOURCES)
list(TRANSFORM driver_sources PREPEND ${PROJECT_SOURCE_DIR}/src/driver/)
file(GLOB memory_sources ${PROJECT_SOURCE_DIR}/src/cpu/memory/*.cpp)
add_library(cuda_sanitized SHARED EXCLUDE_FROM_ALL ${driver_sources} ${memory_sources})
target_link_libraries(cuda_sanitized PRIVATE cuweft_cpu PUBLIC cuweft_headers)
target_compile_options(cuda_sanitized PUBLIC -fsanitize=thread -O0)
target_link_options(cuda_sanitized INTERFACE -fsanitize=thread)
set_target_properties(cuda_sanitized PROPERTIES
  UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 32
  EXPORT_COMPILE_COMMANDS OFF
  LIBRARY_OUTPUT_DIRECTORY ${CUWEFT_PRIVATE_DIR})
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/driver/entry/exports.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
cuweft_unit_test(driver_threads_test SOURCES threads_test.cpp LIBRARIES cuda_sanitized)
# The code that optimises in the background is not instrumented, so its ordering would not be seen.
set_tests_properties(driver_threads_test PROPERTIES ENVIRONMENT CUWEFT_TIER=optimised)
