add_library(cuweft_ptx STATIC
  bind_operands.cpp
  constants.cpp
  contraction.cpp
  error.cpp
  header.cpp
  isa.cpp
  layout.cpp
  lexer.cpp
  link.cpp
  module.cpp
  parse_body.cpp
  parse_debug.cpp
  parse_module.cpp
  parse_operands.cpp
  parse_variables.cpp
  reach.cpp
  register_pressure.cpp
  scopes.cpp)
target_link_libraries(cuweft_ptx PRIVATE fmt::fmt-header-only)

cuweft_compile_in_batches(cuweft_ptx)
# The loader holds these too, and a program may link both.
set_source_files_properties(error.cpp header.cpp lexer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
