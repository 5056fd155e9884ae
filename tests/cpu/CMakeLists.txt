cuweft_unit_test(cpu_test SOURCES code_cache_test.cpp control_group_test.cpp LIBRARIES cuweft_cpu)

foreach(name tiers unruly_kernels)
  add_test(NAME ${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT NVCC=$<TARGET_FILE:nvcc>)
endforeach()
