add_test(NAME mathematics
  COMMAND cuweft run ${CMAKE_CURRENT_SOURCE_DIR}/accuracy.cu -lmpfr -- 2000)
