add_library(cuweft_readings OBJECT readings.cpp)
target_link_libraries(cuweft_readings PUBLIC cuweft_cpu cuweft_headers)

add_library(nvidia-ml SHARED nvml.cpp)
target_link_libraries(nvidia-ml PRIVATE cuweft_readings)
target_link_options(nvidia-ml PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(nvidia-ml PROPERTIES SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CUWEFT_LIB_DIR})

add_executable(nvidia-smi main.cpp fields.cpp)
target_link_libraries(nvidia-smi PRIVATE cuweft_readings cuweft_command CLI11::CLI11)
set_target_properties(nvidia-smi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CUWEFT_BIN_DIR})
# Neither does enough work to repay optimising it.
target_compile_options(nvidia-ml PRIVATE -O0)
target_compile_options(nvidia-smi PRIVATE -O0)
