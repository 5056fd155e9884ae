#include "kernel.h"

#include <algorithm>
#include <cctype>
#include <ranges>
#include <sstream>

namespace cuweft::differential {
namespace {

constexpr char kLaunchPrefix[] = "// launch 1:";

// Calls `visit` on each word and number of the launch comment, for writing and reading alike.
template <class AnyLaunch, class Visit> void forEachField(AnyLaunch &launch, Visit visit) {
  visit("grid", launch.grid.data(), launch.grid.size());
  visit("block", launch.block.data(), launch.block.size());
  visit("numbers", launch.numbers.data(), launch.numbers.size());
  visit("output", &launch.outputBytes, 1);
}

std::string launchComment(const Launch &launch) {
  std::string text = kLaunchPrefix;
  forEachField(launch, [&](const char *name, const unsigned *values, size_t count) {
    (text += ' ') += name;
    for (size_t i = 0; i < count; ++i) (text += ' ') += std::to_string(values[i]);
  });
  return text + '\n';
}

void append(std::string &text, const Node &node, size_t indent) {
  if (!node.text.empty()) text += std::string(indent, ' ') + node.text + '\n';
  for (const Node &child : node.children)
    append(text, child, child.kind == Node::Body ? indent + 2 : indent);
}

// The entry also sets up the shared arrays that its callees use.
std::string routineText(const Kernel &kernel, const Routine &routine, const std::string &callees) {
  std::string code = toText(routine.code);
  for (const Setup &setup : std::views::reverse(routine.setups))
    if (mentions(code, setup.name) || (setup.name[0] != '%' && mentions(callees, setup.name)))
      code.insert(0, toText(setup.code));
  return '\n' + routine.signature + "\n{\n" + kernel.registers + code + "}\n";
}

bool dropNeededBarrier(Node &node) {
  const auto barrier = std::ranges::find(node.children, Node::NeededBarrier, &Node::kind);
  if (barrier == node.children.end())
    return std::ranges::any_of(node.children, [](Node &child) { return dropNeededBarrier(child); });
  node.children.erase(barrier);
  return true;
}

} // namespace

bool dropNeededBarrier(Kernel &kernel) { return dropNeededBarrier(kernel.routines.back().code); }

std::string toText(const Node &node) {
  std::string text;
  append(text, node, 2);
  return text;
}

bool mentions(std::string_view text, std::string_view name) {
  for (size_t at = text.find(name); at != text.npos; at = text.find(name, at + 1))
    if (const size_t end = at + name.size(); end == text.size() || !std::isalnum(text[end]))
      return true;
  return false;
}

std::string toPtx(const Kernel &kernel) {
  const Routine &entry = kernel.routines.back();
  const std::string entryCode = toText(entry.code);
  std::string callees;
  for (auto routine = kernel.routines.rbegin() + 1; routine != kernel.routines.rend(); ++routine)
    if (mentions(entryCode, routine->name) || mentions(callees, routine->name))
      callees.insert(0, routineText(kernel, *routine, ""));
  const std::string routines = callees + routineText(kernel, entry, callees);

  const char *const target =
      mentions(routines, "fence.proxy") ? "8.4\n.target sm_90a" : "7.0\n.target sm_80";
  std::string text = launchComment(kernel.launch) + "// seed " + std::to_string(kernel.seed) +
                     "\n.version " + target + "\n.address_size 64\n";
  for (const auto &[name, bytes, alignment] : kernel.arrays)
    if (mentions(routines, name))
      text += ".shared .align " + std::to_string(alignment) + " .b8 " + name + '[' +
              std::to_string(bytes) + "];\n";
  return text + routines;
}

std::optional<Launch> launchOf(const std::string &ptx) {
  if (!ptx.starts_with(kLaunchPrefix)) return std::nullopt;
  std::istringstream line(ptx.substr(0, ptx.find('\n')).substr(sizeof kLaunchPrefix - 1));
  Launch launch;
  forEachField(launch, [&](const char *name, unsigned *values, size_t count) {
    if (std::string word; !(line >> word) || word != name) line.setstate(std::ios::failbit);
    for (size_t i = 0; i < count; ++i) line >> values[i];
  });
  return line ? std::optional(launch) : std::nullopt;
}

} // namespace cuweft::differential
