cuweft_unit_test(jit_test
  SOURCES lowering_test.cpp lowering_texts_test.cpp shape_test.cpp verify_test.cpp LIBRARIES cuweft_jit)
set_source_files_properties(lowering_texts_test.cpp PROPERTIES
  COMPILE_DEFINITIONS CUWEFT_LOWERINGS="${CMAKE_CURRENT_SOURCE_DIR}/lowerings")
