add_test(NAME api_page COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/api_page.py)

add_test(NAME api_layout COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/compare_headers.py
  --clang ${LLVM_TOOLS_BINARY_DIR}/clang)
set_tests_properties(api_layout PROPERTIES SKIP_RETURN_CODE 77)
