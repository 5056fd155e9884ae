add_test(NAME debug COMMAND Python3::Interpreter -B -m unittest test_debug
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(debug PROPERTIES
  ENVIRONMENT "CUWEFT_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
