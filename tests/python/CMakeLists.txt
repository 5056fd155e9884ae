add_test(NAME python_install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install)
set_tests_properties(python_install PROPERTIES FIXTURES_SETUP clients COST 1000)
foreach(class Scripts Tools TorchForCuda TorchForCpu Environment)
  add_test(NAME python_${class} COMMAND Python3::Interpreter -B -m unittest test_clients.${class}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(python_${class} PROPERTIES FIXTURES_REQUIRED clients)
  list(APPEND tests python_${class})
endforeach()
set_tests_properties(python_install ${tests} PROPERTIES
  ENVIRONMENT "CUWEFT_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
