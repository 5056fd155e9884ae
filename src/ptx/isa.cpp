#include "ptx/isa.h"

#include "ptx/error.h"

#include <algorithm>
#include <charconv>

namespace cuweft::ptx {
namespace {

using Words = std::vector<std::string_view>;

#define OPERATION(name, effect, ...) constexpr Form kFormsOf##name[] = {__VA_ARGS__};
#include "ptx/isa.inc"

constexpr OperationDescription kOperations[] = {
#define OPERATION(name, effect, ...) {Effect::effect, kFormsOf##name},
#include "ptx/isa.inc"
    {Effect::Acts, {}},
};

constexpr std::pair<std::string_view, std::string_view> kSets[] = {
#define SET(name, words) {"$" name, words},
#include "ptx/isa.inc"
};

constexpr std::pair<std::string_view, std::string_view> kRefusals[] = {
#define REFUSED(prefix, feature) {prefix, feature},
#include "ptx/isa.inc"
};

constexpr std::pair<std::string_view, Type> kSpecialRegisters[] = {
#define SPECIAL_REGISTER(name, spelling, type) {spelling, Type::type},
#include "ptx/isa.inc"
};

constexpr std::pair<std::string_view, size_t> kSystemCalls[] = {
#define SYSTEM_CALL(name, symbol, parameterCount) {symbol, parameterCount},
#include "ptx/isa.inc"
};

Words split(std::string_view text, char separator) {
  Words parts;
  while (!text.empty()) parts.push_back(takeUntil(text, separator));
  return parts;
}

bool removePrefix(std::string_view &text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool removeSuffix(std::string_view &text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

bool spells(std::string_view pattern, std::string_view name) {
  if (pattern.find('#') == std::string_view::npos) return name == takeUntil(pattern, '.');
  return removePrefix(name, takeUntil(pattern, '#')) && removeSuffix(name, pattern) &&
         !name.empty() && name.find_first_not_of("0123456789") == std::string_view::npos;
}

// The table's own copy of the word, which outlives the module's text, or nothing.
std::string_view findInGroup(std::string_view group, std::string_view word) {
  removeSuffix(group, "?");
  while (!group.empty()) {
    const std::string_view choice = takeUntil(group, '|');
    if (!choice.starts_with('$')) {
      if (spells(choice, word)) return choice;
      continue;
    }
    for (const auto &[name, words] : kSets)
      if (name == choice)
        if (const std::string_view found = findInGroup(words, word); !found.empty()) return found;
  }
  return {};
}

// Gives each word a group of its own. Returns the table's copies of the words if they fit.
std::optional<Words> match(const Form &form, const Words &words) {
  Words groups = split(form.words, ' '), matched;
  auto afterLastType = groups.begin();
  for (const std::string_view word : words) {
    const bool isType = typeNamed(word).has_value();
    auto group = isType ? afterLastType : groups.begin();
    while (group != groups.end() && findInGroup(*group, word).empty()) ++group;
    if (group == groups.end()) return std::nullopt;
    matched.push_back(findInGroup(*group, word));
    *group = "?";
    if (isType) afterLastType = group + 1;
  }
  for (const std::string_view group : groups)
    if (!group.ends_with('?')) return std::nullopt;
  return matched;
}

Type operandType(std::string_view name, const Mnemonic &mnemonic) {
  if (name == "any") return Type::None;
  if (name == "2T") return resized(mnemonic.types[0], 2 * bitsOf(mnemonic.types[0]));
  if (name.size() == 1) return mnemonic.types.at(name[0] - 'T');
  return typeNamed(name).value();
}

OperandRule operandRule(std::string_view text, const Mnemonic &mnemonic) {
  using Shape = OperandRule::Shape;
  constexpr std::pair<std::string_view, Shape> kUntyped[] = {
      {"[]", Shape::Address},  {"[...]", Shape::Coordinates}, {"const", Shape::Constant},
      {"label", Shape::Label}, {"labels", Shape::Labels},     {"call", Shape::Call}};

  OperandRule rule;
  removePrefix(text, " ");
  rule.isResult = removePrefix(text, "=");
  rule.mayBeWider = removePrefix(text, "~");
  rule.isOptional = removeSuffix(text, "?");
  rule.mayAddPredicate = removeSuffix(text, "|pred");
  rule.maySelect = removeSuffix(text, ".part");
  rule.mayBeSplit = removeSuffix(text, "*");
  for (const auto &[spelling, shape] : kUntyped)
    if (text == spelling) {
      rule.shape = shape;
      return rule;
    }
  if (removePrefix(text, "{") && removeSuffix(text, "}")) {
    rule.shape = Shape::Vector;
    if (!removeSuffix(text, "...") && text != "any") {
      rule.length = 1;
      for (const std::string_view word : mnemonic.words)
        rule.length = vectorLengthNamed(word).value_or(rule.length);
    }
  }
  rule.type = operandType(text, mnemonic);
  return rule;
}

void adopt(Mnemonic &mnemonic, const Form &form) {
  for (const std::string_view word : mnemonic.words) {
    if (const auto type = typeNamed(word)) mnemonic.types.push_back(*type);
    if (const auto space = spaceNamed(word)) mnemonic.spaces.push_back(*space);
  }
  for (const std::string_view operand : split(form.operands, ','))
    mnemonic.operands.push_back(operandRule(operand, mnemonic));
}

} // namespace

const OperationDescription &describe(Operation operation) {
  return kOperations[unsigned(operation)];
}

bool Mnemonic::has(Word word) const {
  return std::find(words.begin(), words.end(), word.text) != words.end();
}

MatrixShape Mnemonic::shape() const {
  for (std::string_view word : split(spelling, '.')) {
    const auto takeSize = [&](std::string_view letter) {
      unsigned size = 0;
      if (removePrefix(word, letter))
        word = {std::from_chars(word.begin(), word.end(), size).ptr, word.end()};
      return size;
    };
    if (const MatrixShape shape{takeSize("m"), takeSize("n"), takeSize("k")}; shape.rows)
      return shape;
  }
  return {};
}

Mnemonic decode(std::string_view spelling, unsigned line) {
  Mnemonic mnemonic{std::string(spelling)};
  for (const auto &[prefix, feature] : kRefusals)
    if (spelling.starts_with(prefix)) {
      mnemonic.refusedFeature = feature;
      return mnemonic;
    }

  const Words words = split(spelling, '.');
  bool opcodeIsKnown = false;
  for (const OperationDescription &operation : kOperations)
    for (const Form &form : operation.forms) {
      if (findInGroup(form.words.substr(0, form.words.find(' ')), words[0]).empty()) continue;
      opcodeIsKnown = true;
      if (auto matched = match(form, words)) {
        mnemonic.operation = Operation(&operation - kOperations);
        mnemonic.words = std::move(*matched);
        adopt(mnemonic, form);
        return mnemonic;
      }
    }
  throw Error(line, opcodeIsKnown ? "the modifiers and types of " + quote(spelling) +
                                        " fit no form of " + quote(words[0])
                                  : "unknown instruction " + quote(spelling));
}

std::optional<SpecialRegisterUse> findSpecialRegister(std::string_view name) {
  for (const auto &row : kSpecialRegisters)
    if (const auto &[pattern, type] = row; spells(pattern, name))
      return {{SpecialRegister(&row - kSpecialRegisters), type, pattern.ends_with('.')}};
  return std::nullopt;
}

std::optional<SystemCall> findSystemCall(std::string_view symbol, size_t parameterCount) {
  for (const auto &row : kSystemCalls)
    if (row == std::pair(symbol, parameterCount)) return SystemCall(&row - kSystemCalls);
  return std::nullopt;
}

} // namespace cuweft::ptx
