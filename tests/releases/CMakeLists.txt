add_test(NAME releases COMMAND Python3::Interpreter -B -m unittest test_releases
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(releases PROPERTIES
  ENVIRONMENT "CUWEFT_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
