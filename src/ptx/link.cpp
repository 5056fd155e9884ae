#include "ptx/link.h"

#include "ptx/constants.h"
#include "ptx/module.h"

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <unordered_set>

namespace cuweft::ptx {
namespace {

struct Unit {
  const LinkInput &input;
  Module module;
  std::unordered_map<std::string_view, std::string> newNames;
  std::map<uint32_t, uint32_t> newFiles;

  std::string_view nameOf(std::string_view name) const {
    const auto renamed = newNames.find(name);
    return renamed == newNames.end() ? name : renamed->second;
  }

  [[noreturn]] void fail(const std::string &message,
                         Error::Kind kind = Error::Kind::Invalid) const {
    throw Error(0, input.name + ": " + message, kind);
  }
};

// The declaration that stands for a name in the result.
struct Entry {
  const Unit *unit;
  const Variable *variable;
  const Function *function;
  const Unit *user = nullptr;
  enum class State { Unwritten, Open, Announced, Written } state = State::Unwritten;

  const Symbol &symbol() const {
    return variable ? static_cast<const Symbol &>(*variable) : *function;
  }
  int strength() const {
    return !symbol().isDefined ? 0 : symbol().linkage == Linkage::Weak ? 1 : 2;
  }
};

// A prototype without a definition needs one from elsewhere, even if it does not say .extern.
bool isInternal(const Symbol &symbol) {
  return symbol.linkage == Linkage::Internal && symbol.isDefined;
}

std::vector<Entry> entriesOf(const Unit &unit) {
  std::vector<Entry> entries;
  for (const Variable &variable : unit.module.variables)
    if (variable.isModuleScope) entries.push_back({&unit, &variable, nullptr});
  for (const Function &function : unit.module.functions)
    entries.push_back({&unit, nullptr, &function});
  return entries;
}

bool agree(const Entry &a, const Entry &b) {
  if (a.variable && b.variable) return a.variable->space == b.variable->space;
  return a.function && b.function && a.function->isKernel == b.function->isKernel &&
         a.function->parameters.size() == b.function->parameters.size() &&
         a.function->results.size() == b.function->results.size();
}

std::string escape(std::string_view text) {
  std::string literal = "\"";
  for (const uint8_t c : text)
    if (c < ' ' || c > '~' || c == '"' || c == '\\')
      literal += {'\\', char('0' + c / 64), char('0' + c / 8 % 8), char('0' + c % 8)};
    else
      literal += char(c);
  return literal + '"';
}

class Linker {
public:
  explicit Linker(std::span<const LinkInput> inputs) {
    for (const LinkInput &input : inputs) {
      Unit &unit = units_.emplace_back(Unit{input});
      try {
        unit.module = parse(input.text);
      } catch (const Error &error) {
        unit.fail(error.what(), error.kind());
      }
    }
  }

  std::string link() {
    chooseNames();
    for (const Unit &unit : units_)
      for (const Entry &entry : entriesOf(unit)) merge(entry);
    std::erase_if(order_,
                  [](const Entry *entry) { return !entry->symbol().isDefined && !entry->user; });
    for (const Entry *entry : order_) requireDefinition(*entry);

    // PTX wants each name declared before its first use.
    writeHeader();
    for (const Entry *entry : order_)
      if (entry->function && entry->user) writePrototype(*entry);
    for (Entry *entry : order_)
      if (entry->variable) writeVariableAndItsTargets(*entry);
    for (const Entry *entry : order_)
      if (entry->function && entry->function->isDefined) writeFunction(*entry);
    writeDebugStrings();
    for (const Unit &unit : units_)
      for (const DebugUnit &dwarf : unit.module.debugUnits) writeDwarf(unit, dwarf);
    return std::move(text_);
  }

private:
  void chooseNames() {
    std::unordered_set<std::string> taken;
    for (const Unit &unit : units_)
      for (const Entry &entry : entriesOf(unit))
        if (!isInternal(entry.symbol())) taken.insert(entry.symbol().name);

    size_t suffix = 0;
    for (Unit &unit : units_) {
      const auto claim = [&](const std::string &name) {
        std::string unique = name;
        while (!taken.insert(unique).second) unique = name + "$link" + std::to_string(++suffix);
        if (unique != name) unit.newNames[name] = unique;
      };
      for (const Entry &entry : entriesOf(unit))
        if (isInternal(entry.symbol())) claim(entry.symbol().name);
      for (const auto &[label, string] : unit.module.debugStrings) claim(label);
      // DWARF names what is inside functions from outside.
      for (const Function &function : unit.module.functions)
        for (const auto &[label, position] : function.marks) claim(label);
      for (const Variable &variable : unit.module.variables)
        if (unit.module.isForDebugging && !variable.isModuleScope &&
            variable.space != Space::Parameter)
          claim(variable.name);
      for (const auto &[index, path] : unit.module.files)
        unit.newFiles[index] = files_.emplace(path, files_.size() + 1).first->second;
    }
  }

  void merge(const Entry &entry) {
    const Symbol &symbol = entry.symbol();
    const auto [place, isNew] = entries_.emplace(entry.unit->nameOf(symbol.name), entry);
    Entry &chosen = place->second;
    if (isNew) order_.push_back(&chosen);
    if (symbol.isUsed && !chosen.user) chosen.user = entry.unit;
    if (isNew) return;

    const std::string &other = chosen.unit->input.name;
    if (!agree(chosen, entry))
      entry.unit->fail(quote(symbol.name) + " is declared otherwise in " + other);
    if (chosen.strength() == 2 && entry.strength() == 2)
      entry.unit->fail(quote(symbol.name) + " is already defined in " + other);
    const bool alignsMore = entry.variable && chosen.strength() == 0 &&
                            entry.variable->alignment > chosen.variable->alignment;
    if (entry.strength() > chosen.strength() || alignsMore)
      chosen = {entry.unit, entry.variable, entry.function, chosen.user};
  }

  static void requireDefinition(const Entry &entry) {
    if (entry.symbol().isDefined) return;
    if (entry.variable ? entry.variable->isDynamicShared()
                       : entry.function->systemCall().has_value())
      return;
    entry.user->fail("undefined reference to " + quote(entry.symbol().name),
                     Error::Kind::UndefinedSymbol);
  }

  void writeHeader() {
    const Module *newest = &units_[0].module;
    unsigned version = 0;
    bool isForDebugging = false;
    for (const Unit &unit : units_) {
      version = std::max(version, unit.module.version);
      isForDebugging |= unit.module.isForDebugging;
      if (std::pair(unit.module.architecture, unit.module.target) >
          std::pair(newest->architecture, newest->target))
        newest = &unit.module;
    }
    text_ = ".version " + versionName(version) + "\n.target " + newest->target +
            (isForDebugging ? ", debug" : "") + "\n.address_size 64\n";
    for (const auto &[path, index] : files_)
      text_ += ".file " + std::to_string(index) + ' ' + escape(path) + '\n';
  }

  // Copies the text, with the new names and file numbers.
  void copy(const Unit &unit, TextRange range) {
    copy(unit, unit.input.text.substr(range.begin, range.end - range.begin));
  }

  void copy(const Unit &unit, std::string_view text) {
    size_t copied = 0;
    for (Lexer lexer(text); !lexer.at(Token::Kind::End);) {
      const Token token = lexer.take();
      size_t start = lexer.lastEnd() - token.text.size();
      std::string replacement;
      if (token.text == ".loc" || token.text == ".file" || token.text == "inlined_at") {
        start = lexer.nextOffset();
        if (!lexer.at(Token::Kind::Number)) continue;
        const auto file = unit.newFiles.find(parseCount(lexer));
        replacement = std::to_string(file == unit.newFiles.end() ? 0 : file->second);
      } else if (token.kind == Token::Kind::Word && unit.newNames.contains(token.text)) {
        replacement = unit.nameOf(token.text);
      } else {
        continue;
      }
      text_.append(text.substr(copied, start - copied)).append(replacement);
      copied = lexer.lastEnd();
    }
    text_ += text.substr(copied);
  }

  void writeHead(const Entry &entry, bool asExtern = false) {
    constexpr std::string_view kLinkages[] = {"", ".extern ", ".weak ", ".visible "};
    const Symbol &symbol = entry.symbol();
    text_ += kLinkages[unsigned(asExtern || !symbol.isDefined ? Linkage::Extern : symbol.linkage)];
    copy(*entry.unit, symbol.head);
  }

  void writePrototype(const Entry &entry) {
    writeHead(entry);
    text_ += ";\n";
  }

  void writeFunction(const Entry &entry) {
    const Function &function = *entry.function;
    if (function.aliasOf == kNoIndex) {
      writeHead(entry);
      copy(*entry.unit, function.tail);
    } else {
      if (!entry.user) writePrototype(entry);
      const Unit &unit = *entry.unit;
      text_.append(".alias ").append(unit.nameOf(function.name)).append(", ");
      text_.append(unit.nameOf(unit.module.functions[function.aliasOf].name)).append(";");
    }
    text_ += '\n';
  }

  void writeVariable(const Entry &entry, bool withInitialiser) {
    writeHead(entry, !withInitialiser);
    TextRange tail = entry.variable->tail;
    if (!withInitialiser) tail.end = entry.unit->input.text.find('=', tail.begin);
    text_ += ' ';
    copy(*entry.unit, tail);
    text_ += ";\n";
  }

  // Depth first, without recursion. Variables that point at each other need an announcement.
  void writeVariableAndItsTargets(Entry &first) {
    using State = Entry::State;
    std::vector<std::pair<Entry *, size_t>> path;
    const auto visit = [&](Entry &entry) {
      if (entry.state == State::Unwritten) {
        entry.state = State::Open;
        path.emplace_back(&entry, 0);
      } else if (entry.state == State::Open && &entry != path.back().first) {
        entry.state = State::Announced;
        writeVariable(entry, false);
      }
    };
    for (visit(first); !path.empty();) {
      auto &[entry, next] = path.back();
      if (next == entry->variable->relocations.size()) {
        writeVariable(*entry, true);
        entry->state = State::Written;
        path.pop_back();
      } else if (const Operand &target = entry->variable->relocations[next++].target;
                 target.kind == Operand::Kind::Variable) {
        visit(entries_.at(entry->unit->nameOf(entry->unit->module.variables[target.index].name)));
      }
    }
  }

  void writeDebugStrings() {
    std::string strings;
    for (const Unit &unit : units_)
      for (const auto &[label, string] : unit.module.debugStrings) {
        strings.append(unit.nameOf(label)).append(":\n");
        for (const uint8_t c : string) strings += ".b8 " + std::to_string(c) + '\n';
        strings += ".b8 0\n";
      }
    if (!strings.empty()) text_ += ".section .debug_str\n{\n" + strings + "}\n";
  }

  void writeDwarf(const Unit &unit, const DebugUnit &dwarf) {
    text_ += ".section .debug_abbrev\n{" + dwarf.abbreviations + "\n}\n.section .debug_info\n{";
    copy(unit, dwarf.entries);
    text_ += "\n}\n.section .debug_files\n{\n";
    const auto renumber = [&](uint32_t number, uint32_t file) {
      if (const auto linked = unit.newFiles.find(file); linked != unit.newFiles.end())
        text_ += ".b32 " + std::to_string(number) + ", " + std::to_string(linked->second) + '\n';
    };
    for (const auto [number, file] : dwarf.files) renumber(number, file);
    if (dwarf.files.empty())
      for (const auto &[file, path] : unit.module.files) renumber(file, file);
    text_ += "}\n";
  }

  std::deque<Unit> units_;
  std::map<std::string, uint32_t> files_;
  std::unordered_map<std::string_view, Entry> entries_;
  std::vector<Entry *> order_;
  std::string text_;
};

} // namespace

std::string link(std::span<const LinkInput> inputs) {
  if (inputs.empty()) throw Error(0, "there is nothing to link");
  return Linker(inputs).link();
}

} // namespace cuweft::ptx
