set(sources arithmetic.cpp interpreter.cpp routines.cpp)
target_sources(cuweft_cpu PRIVATE ${sources})
# The routines pass wide vectors only to functions that are inlined. They are many, so they compile
# apart from the batches, and only when they change.
set_source_files_properties(arithmetic.cpp TARGET_DIRECTORY cuweft_cpu
  PROPERTIES COMPILE_OPTIONS "-Wno-psabi;-ffp-contract=off" SKIP_UNITY_BUILD_INCLUSION ON)
