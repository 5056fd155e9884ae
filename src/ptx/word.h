// The words of isa.inc, known at compile time.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace cuweft::ptx {

struct Form {
  std::string_view words, operands;
};

// The hashes of all opcodes, modifiers and types. Searching the table's text for each Word would
// slow the build.
class Vocabulary {
public:
  consteval Vocabulary() {
#define SET(name, words) add(words);
#define OPERATION(name, effect, ...)                                                               \
  for (const Form &form : std::initializer_list<Form>{__VA_ARGS__}) add(form.words);
#include "ptx/isa.inc"
  }

  consteval bool contains(const char *word) const {
    const uint64_t hash = takeHash(word);
    return !*word && hashes_[placeOf(hash)] == hash;
  }

private:
  static consteval uint64_t takeHash(const char *&text) {
    uint64_t hash = 1;
    for (; *text && *text != ' ' && *text != '|' && *text != '?'; ++text) hash = hash * 131 + *text;
    return hash;
  }

  consteval size_t placeOf(uint64_t hash) const {
    size_t place = hash % kPlaces;
    while (hashes_[place] && hashes_[place] != hash) place = (place + 1) % kPlaces;
    return place;
  }

  consteval void add(std::string_view groups) {
    for (const char *text = groups.data(); *text; text += *text != 0) {
      const bool isSet = *text == '$';
      const uint64_t hash = takeHash(text);
      if (!isSet) hashes_[placeOf(hash)] = hash;
    }
  }

  static constexpr size_t kPlaces = 1021;
  uint64_t hashes_[kPlaces] = {};
};

inline constexpr Vocabulary kVocabulary;

// A word that some instruction may have. A misspelt one does not compile.
struct Word {
  consteval Word(const char *spelling) : text(spelling) {
    if (!kVocabulary.contains(spelling)) noInstructionHasThisWord();
  }

  std::string_view text;

private:
  static void noInstructionHasThisWord();
};

} // namespace cuweft::ptx
