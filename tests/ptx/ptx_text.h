// Small modules for tests, and the errors that they cause.
#pragma once

#include "ptx/module.h"
#include "spellings.h"

#include <gtest/gtest.h>

namespace cuweft::ptx {

// All on line 1.
inline std::string moduleOf(const std::string &statements) {
  return ".version 8.7 .target sm_90a .address_size 64 " + statements;
}

// The body starts on line 2.
inline std::string kernelOf(const std::string &body, const std::string &before = "") {
  return moduleOf(before +
                  ".entry k(.param .u64 in) { .reg .pred p; .reg .b16 h; .reg .b32 r<4>;"
                  ".reg .b64 d<4>; .reg .f32 f;\n" +
                  body + "}");
}

// The message of the error, or nothing.
inline std::string errorOf(const auto &action) {
  try {
    action();
  } catch (const Error &error) {
    return error.what();
  }
  return "";
}

} // namespace cuweft::ptx
