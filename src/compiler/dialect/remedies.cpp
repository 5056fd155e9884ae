#include "compiler/dialect/remedies.h"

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

// __device__ __shared__ int s[32], in a function.
void dropDevice(const Fault &fault) {
  SourceText &source = fault.source;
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
    {"initialization is not supported for __shared__", skipConstructors},
    {"cannot be 'extern'", defineShared},
    {"are not allowed on non-static local variables", dropDevice},
    {"loop to follow '#pragma unroll'", dropUnroll},
    {"incompatible directives '#pragma unroll", dropUnroll},
    {"; must be positive", dropUnroll},
    {"ordered comparison between pointer and zero", compareWithNull},
    {"variable-sized object may not be initialized", zeroArray},
    {"a type specifier is required", typeMain},
};

} // namespace

std::span<const Remedy> allRemedies() { return kRemedies; }

} // namespace cuweft::compiler
