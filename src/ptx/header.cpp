#include "ptx/header.h"

#include "ptx/error.h"

#include <charconv>

namespace cuweft::ptx {
namespace {

unsigned leadingNumber(std::string_view text) {
  uint16_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

} // namespace

unsigned parseVersion(Lexer &lexer) {
  lexer.expect(".version");
  const std::string_view text = lexer.expect(Token::Kind::Number, "a version");
  const std::string_view minor = text.substr(text.find('.') + 1);
  const unsigned version = 10 * leadingNumber(text) + leadingNumber(minor);
  if (minor.empty() || minor == text || version < 10) lexer.fail(quote(text) + " is not a version");
  return version;
}

Target parseTarget(Lexer &lexer) {
  lexer.expect(".target");
  Target target;
  do {
    const std::string_view word = lexer.expect(Token::Kind::Word, "a target");
    if (word.starts_with("sm_") || word.starts_with("compute_")) {
      target.name = word;
      target.architecture = leadingNumber(word.substr(word.find('_') + 1));
    } else if (word == "debug") {
      target.isForDebugging = true;
    } else if (word != "texmode_unified" && word != "texmode_independent" &&
               word != "map_f64_to_f32") { // The last was for GPUs without doubles.
      lexer.fail("unknown target " + quote(word));
    }
  } while (lexer.accept(","));
  if (target.architecture == 0) lexer.fail(".target names no architecture");
  return target;
}

} // namespace cuweft::ptx
