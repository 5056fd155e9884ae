// Small modules for tests, and the errors that they cause.
#pragma once

#include "ptx/module.h"

#include <gtest/gtest.h>

#include <random>

namespace cuweft::ptx {

// All on line 1.
inline std::string moduleOf(const std::string &statements) {
  return ".version 8.7 .target sm_90 .address_size 64 " + statements;
}

// The body starts on line 2.
inline std::string kernelOf(const std::string &body, const std::string &before = "") {
  return moduleOf(before +
                  ".entry k(.param .u64 in) { .reg .pred p; .reg .b16 h; .reg .b32 r<4>;"
                  ".reg .b64 d<4>; .reg .f32 f;\n" +
                  body + "}");
}

inline std::string_view wordOf(std::string_view group, std::mt19937 &random) {
  static const std::map<std::string_view, std::string_view> kSets = {
#define SET(name, words) {"$" name, words},
#include "ptx/isa.inc"
  };
  std::vector<std::string_view> choices;
  while (!group.empty()) choices.push_back(takeUntil(group, '|'));
  const std::string_view choice = choices[random() % choices.size()];
  return choice.starts_with('$') ? wordOf(kSets.at(choice), random) : choice;
}

// One of the form's mnemonics.
inline std::string spellingOf(Form form, std::mt19937 &random) {
  std::string spelling;
  while (!form.words.empty()) {
    std::string_view group = takeUntil(form.words, ' ');
    if (group.ends_with('?') && random() % 2) continue;
    spelling.append(spelling.empty() ? "" : ".").append(wordOf(takeUntil(group, '?'), random));
  }
  return spelling;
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
