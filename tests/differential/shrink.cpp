#include "shrink.h"

#include <algorithm>
#include <ranges>

namespace cuweft::differential {
namespace {

class Shrinker {
public:
  Shrinker(Kernel &kernel, const std::function<bool(const Kernel &)> &fails)
      : kernel(kernel), fails(fails), best(toPtx(kernel)) {}

  void run() {
    for (size_t before = 0; before != best.size();) {
      before = best.size();
      for (Routine &routine : std::views::reverse(kernel.routines)) visit(routine.code);
    }
  }

private:
  void visit(Node &node) {
    if (node.kind == Node::Body) {
      removeStatements(node);
      for (size_t i = 0; i < node.children.size(); ++i) unwrap(node, i);
    }
    for (Node &child : node.children) visit(child);
  }

  // Long runs first, as each try costs a compilation.
  void removeStatements(Node &body) {
    for (size_t run = (body.children.size() + 1) / 2; run > 0; run /= 2)
      for (size_t end = body.children.size(); end > 0; end -= std::min(run, end))
        tryReplacing(body, end - std::min(run, end), end, {});
  }

  void unwrap(Node &body, size_t position) {
    const Node statement = body.children[position];
    for (const Node &inner : statement.children) {
      if (inner.kind != Node::Body || inner.children.empty()) continue;
      const std::string text = toText(inner);
      const auto needed = [&](const std::string &name) { return mentions(text, name); };
      if (std::ranges::none_of(statement.localNames, needed) &&
          tryReplacing(body, position, position + 1, inner.children))
        return;
    }
  }

  bool tryReplacing(Node &body, size_t begin, size_t end, const std::vector<Node> &replacement) {
    std::vector<Node> original = body.children;
    const auto gap =
        body.children.erase(body.children.begin() + begin, body.children.begin() + end);
    body.children.insert(gap, replacement.begin(), replacement.end());
    // A function that is no longer called does not show.
    if (std::string ptx = toPtx(kernel); ptx == best || fails(kernel)) {
      best = std::move(ptx);
      return true;
    }
    body.children = std::move(original);
    return false;
  }

  Kernel &kernel;
  const std::function<bool(const Kernel &)> &fails;
  std::string best;
};

} // namespace

Kernel shrink(Kernel kernel, const std::function<bool(const Kernel &)> &fails) {
  Shrinker(kernel, fails).run();
  return kernel;
}

} // namespace cuweft::differential
