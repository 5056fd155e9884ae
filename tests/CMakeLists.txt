find_package(GTest REQUIRED)
find_package(Python3 REQUIRED)

# cuweft_unit_test(NAME SOURCES ... LIBRARIES ...) makes one GoogleTest program, run as one test.
function(cuweft_unit_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} GTest::gtest_main)
  # GoogleTest's macros take three times as long to compile with optimisation.
  target_compile_options(${name} PRIVATE -O0)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

# cuweft_conformance_test(NAME ARGUMENT...) runs conformance/run.py, which uses every core.
function(cuweft_conformance_test name)
  add_test(NAME ${name} COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tests/conformance/run.py
    --nvcc $<TARGET_FILE:nvcc> ${ARGN})
  set_tests_properties(${name} PROPERTIES RUN_SERIAL ON)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
