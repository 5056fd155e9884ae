set(sources arithmetic.cpp interpreter.cpp pairs.cpp routines.cpp)
target_sources(cuweft_cpu PRIVATE ${sources})
# The routines pass wide vectors only to functions that are inlined. They are many, so they compile
# apart from the batches, and only when they change.
set_source_files_properties(arithmetic.cpp pairs.cpp TARGET_DIRECTORY cuweft_cpu
  PROPERTIES COMPILE_OPTIONS "-Wno-psabi;-ffp-contract=off" SKIP_UNITY_BUILD_INCLUSION ON)

# Without this flag, 128-bit atomics would need libatomic, whose locks optimised code does not take.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set_source_files_properties(routines.cpp TARGET_DIRECTORY cuweft_cpu
    PROPERTIES COMPILE_OPTIONS -mcx16 SKIP_UNITY_BUILD_INCLUSION ON)
endif()
