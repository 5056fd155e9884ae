// Random mnemonics from the table of instructions.
#pragma once

#include "ptx/isa.h"

#include <map>
#include <random>

namespace cuweft::ptx {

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
  if (const size_t number = spelling.find('#'); number != spelling.npos) spelling[number] = '8';
  return spelling;
}

} // namespace cuweft::ptx
