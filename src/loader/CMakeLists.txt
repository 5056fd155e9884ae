# The runtime, libcuda.a and each of the libraries hold these objects.
add_library(cuweft_loader OBJECT driver_choice.cpp ../support/environment.cpp
  ../ptx/error.cpp ../ptx/header.cpp ../ptx/lexer.cpp)
target_link_libraries(cuweft_loader PUBLIC cuweft_headers ${CMAKE_DL_LIBS})
set_source_files_properties(driver_choice.cpp PROPERTIES
  COMPILE_DEFINITIONS CUWEFT_BUILD_ROOT="${CUWEFT_BUILD_ROOT}")
