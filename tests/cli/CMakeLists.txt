# These use the built toolkit as a user does. Each file is one test.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  string(REPLACE test_ cli_ test ${name})
  add_test(NAME ${test} COMMAND Python3::Interpreter -B -m unittest ${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${test} PROPERTIES ENVIRONMENT CUWEFT_BUILD=${PROJECT_BINARY_DIR})
endforeach()

cuweft_unit_test(compiler_test SOURCES options_test.cpp LIBRARIES cuweft_compiler)
