cuweft_unit_test(cpu_test SOURCES code_cache_test.cpp control_group_test.cpp LIBRARIES cuweft_cpu)

add_test(NAME unruly_kernels
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_unruly_kernels.py)
set_tests_properties(unruly_kernels PROPERTIES ENVIRONMENT NVCC=$<TARGET_FILE:nvcc>)
