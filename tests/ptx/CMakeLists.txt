cuweft_unit_test(ptx_test
  SOURCES parse_test.cpp link_test.cpp translate_test.cpp
  LIBRARIES cuweft_jit_translate)

# `ptx_reference docs/ptx.md` brings the generated part of that page up to date.
add_executable(ptx_reference reference.cpp)
target_link_libraries(ptx_reference PRIVATE cuweft_ptx)
add_test(NAME ptx_reference COMMAND ptx_reference ${PROJECT_SOURCE_DIR}/docs/ptx.md --check)
