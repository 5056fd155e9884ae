add_test(NAME layers COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_layers.py)
add_test(NAME settings COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_settings.py)
