#include "compiler/dialect/remedies.h"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

namespace cuweft::compiler {
namespace {

constexpr size_t npos = SourceText::npos;

// Kernel launches.

// The end of three of that bracket, with or without spaces between them.
size_t endOfTriple(const SourceText &source, size_t offset, char bracket) {
  if (source.at(offset) != bracket) return npos;
  const size_t second = source.next(offset + 1), third = source.next(second + 1);
  return source.at(second) == bracket && source.at(third) == bracket ? third + 1 : npos;
}

void mendLaunch(SourceText &source, size_t open, size_t afterOpen) {
  // The last three close it: any before them close templates.
  size_t close = npos;
  for (size_t at = afterOpen; (at = source.findOutsideBrackets("<>;", at)) != npos; ++at) {
    if (source.at(at) == ';' || endOfTriple(source, at, '<') != npos) break;
    if (endOfTriple(source, at, '>') != npos) close = at;
  }
  if (close == npos) return;
  source.replace(open, afterOpen - open, "<<<");
  source.replace(close, endOfTriple(source, close, '>') - close, ">>>");
  for (size_t before = afterOpen - 1; before < close;
       before = source.findOutsideBrackets(",", before + 1))
    if (const size_t size = source.next(before + 1); source.at(size) == '{')
      source.insert(size, "dim3");
}

// k << <grid, block>> >(), as Visual Studio formats it, and k<<<grid, {8, 8}>>>().
// All of the file's are mended at once, since Clang stops after some errors.
void mendLaunches(const Fault &fault) {
  SourceText &source = fault.source;
  for (size_t at = source.code().find('<'); at != npos; at = source.code().find('<', at + 1))
    if (const size_t end = endOfTriple(source, at, '<'); end != npos) mendLaunch(source, at, end);
}

// Inline PTX.

size_t assemblyStart(const Fault &fault) {
  const size_t start = fault.source.statementStart(fault.offset);
  for (const char *keyword : {"asm", "__asm", "__asm__"})
    if (const size_t at = fault.source.findWord(keyword, start, fault.offset + 1); at != npos)
      return fault.source.code().find('(', at);
  return npos;
}

// asm("mov.u32 %0, %laneid;" ...): to nvcc, a % that names no operand stands for itself.
void doubleRegisterSigns(const Fault &fault) {
  const size_t open = assemblyStart(fault);
  const size_t end = open == npos ? npos : fault.source.findOutsideBrackets(":)", open + 1);
  if (end == npos || fault.source.at(end) != ':') return;
  const std::string &text = fault.source.text();
  for (size_t at = text.find('%', open); at < end; at = text.find('%', at + 2))
    if (std::isalpha(static_cast<unsigned char>(text[at + 1])) || text[at + 1] == '_')
      fault.source.insert(at, "%");
}

// asm("..." :: "r"(a) "l"(p))
void separateOperands(const Fault &fault) {
  SourceText &source = fault.source;
  if (assemblyStart(fault) != npos && source.at(fault.offset) == '"' &&
      source.at(source.previous(fault.offset)) == ')')
    source.insert(fault.offset, ",");
}

// Execution spaces, which nvcc gathers from all the declarations of a function.

// Where a specifier can go in the declaration of the function that is named there.
size_t specifierPlace(const SourceText &source, size_t name) {
  size_t at = source.statementStart(name);
  if (source.wordAt(at) == "extern" && source.at(source.next(at + 6)) == '"')
    at = source.next(source.code().find('"', source.next(at + 6) + 1) + 1);
  while (source.wordAt(at) == "template") {
    int depth = 0;
    do {
      at = source.findOutsideBrackets("<>", at);
      if (at >= name) return npos;
      depth += source.at(at++) == '<' ? 1 : -1;
    } while (depth > 0);
    at = source.next(at);
  }
  return at;
}

bool hasSpecifier(const Site &site, std::string_view specifier) {
  return site.source->findWord(specifier, site.source->statementStart(site.offset), site.offset) !=
         npos;
}

void addSpecifier(const Site &site, std::string_view specifier) {
  if (!hasSpecifier(site, specifier))
    site.source->insert(specifierPlace(*site.source, site.offset), fmt::format("{} ", specifier));
}

// __host__ __device__ int f(); int f() {...}
void mergeSpaces(const Fault &fault) {
  const std::string &message = fault.diagnostic.message;
  const bool isKernel = message.find("__global__") != npos;
  std::vector<Site> sites = fault.noted("previous declaration");
  if (sites.size() != 1 || !sites[0].source) return;
  // Nothing makes a kernel of a device function.
  if (isKernel && message.find("__device__") != npos) return;
  sites.push_back({&fault.source, fault.offset});
  for (const Site &site : sites)
    for (const char *specifier : {"__global__", "__host__", "__device__"})
      if (isKernel == (specifier == std::string_view("__global__"))) addSpecifier(site, specifier);
}

// struct S { __device__ int f(); }; int S::f() {...}
void mergeMemberSpaces(const Fault &fault) {
  const Site definition = {&fault.source, fault.offset};
  for (const Site &declaration : fault.noted("member declaration nearly matches"))
    if (declaration.source &&
        hasSpecifier(declaration, "__device__") != hasSpecifier(definition, "__device__")) {
      addSpecifier(declaration, "__device__");
      addSpecifier(definition, "__device__");
    }
}

// __device__ int f(); int f() {...}, which to Clang are two functions, the first never defined.
void defineForDevice(const Fault &fault) {
  const Site later = {&fault.source, fault.offset};
  for (const Site &earlier : fault.noted("previous declaration"))
    if (earlier.source && hasSpecifier(earlier, "__device__") && !hasSpecifier(later, "__host__"))
      addSpecifier(later, "__device__");
}

// Shared variables.

void dropWord(SourceText &source, std::string_view word, size_t begin, size_t end) {
  if (const size_t at = source.findWord(word, begin, end); at != npos)
    source.replace(at, word.size(), "");
}

// __shared__ T v[8], whose constructor nvcc does not run. Nor does Clang for a member of a union.
// The name becomes a static reference, which no lambda captures and no jump bypasses.
void skipConstructors(const Fault &fault) {
  SourceText &source = fault.source;
  const size_t start = source.statementStart(fault.offset);
  const size_t end = source.findOutsideBrackets(";={", fault.offset);
  if (source.at(end) != ';' || source.findWord("__shared__", start, fault.offset) == npos) return;
  for (const char *word : {"static", "__device__", "__shared__"})
    dropWord(source, word, start, end);
  const std::string holder = fmt::format("__cuweft_shared_{}", end);
  source.insert(start, fmt::format("static __shared__ union {}_t {{ struct {{ ", holder));
  source.insert(
      end, fmt::format("; }}; __device__ {0}_t() {{}} __device__ ~{0}_t() {{}} }} {0}", holder));
  source.insert(end + 1, fmt::format(" static constexpr auto &{1} = {0}.{1};", holder,
                                     source.wordAt(fault.offset)));
}

// extern __shared__ int s[32], which nvcc takes as a definition.
void defineShared(const Fault &fault) {
  SourceText &source = fault.source;
  const size_t end = source.findOutsideBrackets(";", fault.offset);
  if (end != npos) dropWord(source, "extern", source.statementStart(fault.offset), end);
}

// __device__ __shared__ int s[32], in a function, and f(__device__ int *p).
void dropDevice(const Fault &fault) {
  SourceText &source = fault.source;
  const size_t before = source.code().find_last_of("(,;{}", fault.offset);
  if (source.at(source.findOutsideBrackets(";)", fault.offset)) == ')') {
    for (const char *word : {"__device__", "__constant__"})
      dropWord(source, word, before, source.findOutsideBrackets(",)", fault.offset));
    return;
  }
  const size_t start = source.statementStart(fault.offset),
               end = source.findOutsideBrackets(";", start);
  if (end != npos && source.findWord("__shared__", start, end) != npos)
    dropWord(source, "__device__", start, end);
}

// Pragmas, which nvcc ignores where they make no sense.

void dropUnroll(const Fault &fault) {
  const std::string &text = fault.source.text();
  const size_t hash = text.rfind('#', fault.offset);
  if (hash == npos) return;
  const size_t end = std::min(text.find_first_of("\r\n", hash), text.size());
  if (text.find("unroll", hash) < end) fault.source.replace(hash, end - hash, "");
}

// What nvcc lets pass in device code.

void enclose(SourceText &source, size_t begin, size_t end, std::string open, std::string close) {
  if (begin >= end || end == npos) return;
  source.insert(begin, std::move(open));
  source.insert(end, std::move(close));
}

// Whether it has only numbers, operators, casts and those names.
bool isMadeOf(const std::set<std::string_view> &names, const SourceText &source, size_t begin,
              size_t end) {
  for (size_t at = begin; at < end; at += std::max<size_t>(source.wordAt(at).size(), 1)) {
    const std::string_view word = source.wordAt(at);
    const bool isNumber =
        std::isdigit(static_cast<unsigned char>(source.at(at))) || source.at(at - 1) == '.';
    if (!word.empty() && !isNumber && !word.starts_with("M_") && !names.contains(word))
      return false;
  }
  return true;
}

void promoteConstants(SourceText &source) {
  std::set<std::string_view> known = {"int", "float", "double"};
  for (size_t at = 0; (at = source.findWord("const", at, npos)) != npos; ++at) {
    const size_t equals = source.findOutsideBrackets("=;(){*&[,", at);
    if (source.at(equals) != '=') continue;
    const size_t end = source.findOutsideBrackets(",;", equals);
    if (source.at(end) != ';' || !isMadeOf(known, source, equals, end)) continue;
    size_t name = source.previous(equals);
    while (!source.wordAt(name - 1).empty()) --name;
    known.insert(source.wordAt(name));
    const std::string_view type = source.wordAt(source.next(at + 5));
    const size_t start = source.statementStart(at);
    if ((type == "float" || type == "double") && source.findWord("constexpr", start, at) == npos)
      source.insert(at + 5, "expr");
  }
}

// const float scale = 2.5; const int n = 4 * scale; where n is a size or a template's argument.
void makeFloatsConstant(const Fault &fault) {
  promoteConstants(fault.source);
  for (const Site &declaration : fault.noted("declared here"))
    if (declaration.source) promoteConstants(*declaration.source);
}

// The first label of a switch that follows in the same block.
size_t nextCase(const SourceText &source, size_t offset) {
  for (; (offset = source.findOutsideBrackets("cd", offset)) != npos; ++offset)
    for (const char *word : {"case", "default"})
      if (source.findWord(word, offset, offset + 1) != npos) return offset;
  return npos;
}

// case 0: int x = 1; break; case 1: gets braces from its first such variable on.
void encloseCase(const Fault &fault) {
  SourceText &source = fault.source;
  size_t first = npos;
  for (const Site &variable : fault.noted("jump bypasses"))
    if (variable.source == &source && nextCase(source, variable.offset) == fault.offset)
      first = std::min(first, source.statementStart(variable.offset));
  enclose(source, first, fault.offset, "{ ", "} ");
}

// (int)pointer and int(pointer)
void castThroughInteger(const Fault &fault) {
  SourceText &source = fault.source;
  const size_t open = source.code().find('(', fault.offset);
  const size_t close = open == npos ? npos : source.findOutsideBrackets(")", open + 1);
  if (close == npos) return;
  if (open == fault.offset) return source.insert(close + 1, "(__UINTPTR_TYPE__)");
  if (const std::string_view cast = source.wordAt(fault.offset); cast == "reinterpret_cast")
    source.replace(fault.offset, cast.size(), "static_cast");
  enclose(source, open + 1, close, "(__UINTPTR_TYPE__)(", ")");
}

// printf("%d", threadIdx): Clang packs only scalars for printf, but anything for other functions.
void passStructures(const Fault &fault) {
  SourceText &source = fault.source;
  const size_t open = source.code().find('(', fault.offset);
  if (source.findWord("printf", fault.offset, open) != npos)
    source.replace(fault.offset, open - fault.offset, "::__cuweftPrintf");
}

// GCC's own tolerance, which nvcc shares.

// p > 0, for a pointer.
void compareWithNull(const Fault &fault) {
  SourceText &source = fault.source;
  const size_t right = source.next(fault.offset + (source.at(fault.offset + 1) == '=' ? 2 : 1));
  if (source.wordAt(right) == "0" || source.wordAt(right) == "NULL")
    source.insert(right, "(void *)");
  else if (const size_t left = source.previous(fault.offset);
           source.findWord("0", left, left + 1) != npos)
    source.insert(left, "(void *)");
}

// int a[n] = {0}
void zeroArray(const Fault &fault) {
  SourceText &source = fault.source;
  const size_t bracket = source.code().rfind('[', fault.offset);
  size_t name = fault.offset;
  // Clang points at a size. The name is before the first of them.
  for (size_t at = bracket; source.at(at) == '[';) {
    name = source.previous(at);
    at = source.at(name) == ']' ? source.code().rfind('[', name) : npos;
  }
  while (!source.wordAt(name - 1).empty()) --name;
  const size_t initialiser = source.findOutsideBrackets("={;", name);
  const size_t end = initialiser == npos ? npos : source.findOutsideBrackets(",;", initialiser);
  if (end == npos || source.code().find_first_not_of("={}0.f \t\r\n", initialiser) < end) return;
  source.replace(initialiser, end - initialiser,
                 fmt::format(", *__cuweft_{0} [[maybe_unused]] = (decltype(__cuweft_{0}))"
                             "__builtin_memset({0}, 0, sizeof {0})",
                             source.wordAt(name)));
}

// float (*rows)[n] = (float (*)[n])p, where to Clang no two such types are the same.
void castToVariableRows(const Fault &fault) {
  SourceText &source = fault.source;
  const std::string &message = fault.diagnostic.message;
  const size_t first = message.find("(*)[");
  const size_t close = source.findOutsideBrackets(")", fault.offset);
  if (first == message.rfind("(*)[") || close == npos) return;
  const size_t equals = source.findOutsideBrackets("=;", close + 1);
  if (source.at(equals) == '=' && source.at(source.next(equals + 1)) == '(')
    source.insert(equals + 1, fmt::format(" (decltype({}))", source.wordAt(fault.offset)));
}

// main() {...}
void typeMain(const Fault &fault) {
  if (fault.source.wordAt(fault.offset) == "main") fault.source.insert(fault.offset, "int ");
}

constexpr Remedy kRemedies[] = {
    {"expected ", mendLaunches},
    {"invalid % escape in inline assembly", doubleRegisterSigns},
    {"invalid operand number in inline asm", doubleRegisterSigns},
    {"invalid operand in inline asm", doubleRegisterSigns},
    {"expected ')'", separateOperands},
    {"' cannot overload __", mergeSpaces},
    {"does not match any declaration in", mergeMemberSpaces},
    {kSplitFunctionWarning, defineForDevice},
    {"initialization is not supported for __shared__", skipConstructors},
    {"no matching constructor for initialization", skipConstructors},
    {"cannot be 'extern'", defineShared},
    {"are not allowed on non-static local variables", dropDevice},
    {"loop to follow '#pragma unroll'", dropUnroll},
    {"incompatible directives '#pragma unroll", dropUnroll},
    {"; must be positive", dropUnroll},
    {"cannot use variable-length arrays in", makeFloatsConstant},
    {"non-type template argument is not a constant expression", makeFloatsConstant},
    {"cannot jump from switch statement", encloseCase},
    {"cast from pointer to smaller type", castThroughInteger},
    {"non-scalar arg to printf", passStructures},
    {"ordered comparison between pointer and zero", compareWithNull},
    {"variable-sized object may not be initialized", zeroArray},
    {"cannot initialize a variable of type", castToVariableRows},
    {"a type specifier is required", typeMain},
};

} // namespace

std::span<const Remedy> allRemedies() { return kRemedies; }

} // namespace cuweft::compiler
