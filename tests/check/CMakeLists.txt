add_executable(random_kernel random_kernel.cpp ../differential/device.cpp)
target_link_libraries(random_kernel PRIVATE
  cuweft_random_kernels cuweft_headers fmt::fmt-header-only ${CMAKE_DL_LIBS})
target_compile_options(random_kernel PRIVATE -O0)

cuweft_unit_test(control_flow_test
  SOURCES control_flow_test.cpp
  LIBRARIES cuweft_analysis cuweft_headers)

set(memory ${PROJECT_SOURCE_DIR}/src/check/memory)
cuweft_unit_test(byte_set_test
  SOURCES byte_set_test.cpp ${memory}/byte_set.cpp ${memory}/packed_bytes.cpp ${memory}/zeroed.cpp
    ${memory}/../base/range.cpp
  LIBRARIES cuweft_support)

foreach(part findings commands)
  add_test(NAME check_${part} COMMAND Python3::Interpreter -B -m unittest test_${part}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(check_${part} PROPERTIES
    ENVIRONMENT "CUWEFT_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endforeach()
