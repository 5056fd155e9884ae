add_library(cuweft_jit_ir STATIC ir/primitives.cpp)
target_link_libraries(cuweft_jit_ir PUBLIC cuweft_llvm cuweft_support)

add_subdirectory(translate)
