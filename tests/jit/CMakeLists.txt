cuweft_unit_test(jit_test SOURCES lowering_test.cpp shape_test.cpp LIBRARIES cuweft_jit)
