# Found through LD_LIBRARY_PATH, as NVIDIA's is through the system's folders.
add_library(mock_driver SHARED mock_driver.cpp)
target_link_libraries(mock_driver PRIVATE cuweft_headers)
set_target_properties(mock_driver PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET default)

add_test(NAME runtime_hosts COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_runtime.py)
set_tests_properties(runtime_hosts PROPERTIES ENVIRONMENT
  "TOOLKIT=${PROJECT_BINARY_DIR};MOCK_DRIVER=$<TARGET_FILE_DIR:mock_driver>;CXX=${CMAKE_CXX_COMPILER}")
