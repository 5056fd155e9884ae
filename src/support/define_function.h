// Defines a function for a row of a table of calls. A row gives the parameters as one list, which a
// macro cannot take apart to pass them on, but a template can.
#pragma once

// Declares `symbol` in the enclosing namespace, bound to the plain C symbol of that name. If
// `condition` holds, defines it too: the rest is its result, given the pack `arguments`.
#define CUWEFT_DEFINE_FUNCTION(Result, condition, symbol, parameters, ...)                         \
  [[gnu::visibility("default")]] Result symbol parameters __asm__(#symbol);                        \
  template <bool, class> struct Define_##symbol {};                                                \
  template <class... Arguments> struct Define_##symbol<true, void(Arguments...)> {                 \
    [[gnu::used]] friend Result symbol(Arguments... arguments) { return __VA_ARGS__; }             \
    static auto use() { return &symbol; }                                                          \
  };                                                                                               \
  template struct Define_##symbol<condition, void parameters>;

// Whether a field of a row is not empty.
#define CUWEFT_HAS(field) (sizeof #field > 1)
