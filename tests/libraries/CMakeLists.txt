add_test(NAME xorwow_jumps COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/xorwow_jumps.py
  ${PROJECT_SOURCE_DIR}/include/cuweft/random/xorwow_jumps.inc)
