#include "debug/dwarf/host_dwarf.h"

#include "abi/debugger.h"
#include "debug/dwarf/assembly.h"

#include <algorithm>
#include <unordered_set>

namespace cuweft::debug {
namespace {

using namespace dwarf;
using abi::DebugThread;

#if defined(__x86_64__)
constexpr unsigned kFramePointer = 6;
#else
constexpr unsigned kFramePointer = 29;
#endif

std::string labelOf(const NativeFunction &function, const std::string &what) {
  return ".Lweft" + std::to_string(function.number) + '_' + what;
}

// The value of a slot of the frame record.
Directives recordSlot(size_t slot) {
  return Directives().byte(DW_OP_fbreg).signedLeb(int64_t(slot * sizeof(void *))).byte(DW_OP_deref);
}

Directives plus(Directives address, uint64_t offset) {
  return address.byte(DW_OP_plus_uconst).unsignedLeb(offset);
}

Directives threadField(size_t offset) { return plus(recordSlot(0), offset).byte(DW_OP_deref); }

bool isAggregate(const Entry *type) {
  return type && (type->tag == DW_TAG_structure_type || type->tag == DW_TAG_class_type ||
                  type->tag == DW_TAG_union_type);
}

// Clang describes it as a static member, which gdb would print with every object.
bool isVirtualTable(const Entry &entry) {
  const Attribute *name = entry.findInherited(DW_AT_name);
  return name && name->bytes == "_vtable$";
}

bool onlyGroups(const Entry &entry) {
  return entry.tag == DW_TAG_compile_unit || entry.tag == DW_TAG_namespace;
}

class Rewriter {
public:
  // Without a layout, no variable has a place.
  Rewriter(const DeviceInfo &info, std::span<const NativeFunction> functions,
           const ptx::KernelLayout *layout)
      : info_(info), functions_(functions), layout_(layout) {
    for (const NativeFunction &function : functions)
      natives_[info.entryOf(*function.source)] = &function;
    if (const Attribute *folder = info.units().front().front().find(DW_AT_comp_dir))
      folder_ = folder->bytes;
  }

  // All units become one, so that gdb prefers each device variable to the host's namesake.
  Directives rewrite() {
    chooseEntries();
    unit_.open(EntryText(DW_TAG_compile_unit)
                   .string(DW_AT_producer, "cuweft")
                   .number(DW_AT_language, DW_LANG_C_plus_plus_14)
                   .string(DW_AT_name, pathOf(functions_[0].statements[0].file))
                   .string(DW_AT_comp_dir, folder_)
                   .add(DW_AT_stmt_list, DW_FORM_data4, Directives().word(LineTableText::kLabel)));
    writeBuiltinVariables();
    for (const auto &entries : info_.units()) writeChildren(entries.front(), nullptr);
    for (const auto &[array, element] : dynamicArrays_) writeDynamicArray(array, *element);
    unit_.close();
    for (const NativeFunction &function : functions_) writeLines(function);
    return unit_.sections().append(lines_.section());
  }

private:
  // Keeps the functions, the variables, and what they refer to. With Thrust that is a small part.
  void chooseEntries() {
    std::vector<const Entry *> wanted;
    for (const auto &entries : info_.units())
      for (const Entry &entry : entries)
        if (natives_.contains(&entry) ||
            (entry.parent && onlyGroups(*entry.parent) &&
             (entry.tag == DW_TAG_variable || entry.tag == DW_TAG_enumeration_type ||
              entry.tag == DW_TAG_imported_module)))
          wanted.push_back(&entry);
    while (!wanted.empty()) {
      const Entry &entry = *wanted.back();
      wanted.pop_back();
      if (!entry.parent || !numbers_.emplace(&entry, numbers_.size()).second) continue;
      wanted.push_back(entry.parent);
      for (const Attribute &attribute : entry.attributes)
        if (attribute.target) wanted.push_back(attribute.target);
      if (!onlyGroups(entry))
        wanted.insert(wanted.end(), entry.children.begin(), entry.children.end());
    }
  }

  std::string labelOf(const Entry &entry) const {
    return ".Lweft_entry" + std::to_string(numbers_.at(&entry));
  }

  std::string pathOf(uint32_t file) const {
    const auto found = info_.module().files.find(file);
    const std::string path = found == info_.module().files.end() ? "unknown" : found->second;
    return path.starts_with(folder_ + '/') ? path.substr(folder_.size() + 1) : path;
  }

  void writeBuiltinVariables() {
    constexpr char kUnsigned[] = ".Lweft_unsigned", kAxes[] = ".Lweft_axes";
    constexpr std::pair<const char *, size_t> kVariables[] = {
        {"threadIdx", offsetof(DebugThread, threadIndex)},
        {"blockIdx", offsetof(DebugThread, blockIndex)},
        {"blockDim", offsetof(DebugThread, blockSize)},
        {"gridDim", offsetof(DebugThread, gridSize)}};
    unit_.leaf(EntryText(DW_TAG_base_type)
                   .string(DW_AT_name, "unsigned int")
                   .number(DW_AT_encoding, DW_ATE_unsigned)
                   .number(DW_AT_byte_size, sizeof(uint32_t)),
               kUnsigned);
    unit_.open(EntryText(DW_TAG_structure_type).number(DW_AT_byte_size, sizeof(abi::Dim3)), kAxes);
    for (unsigned axis = 0; axis < 3; ++axis)
      unit_.leaf(EntryText(DW_TAG_member)
                     .string(DW_AT_name, std::string(1, "xyz"[axis]))
                     .reference(DW_AT_type, kUnsigned)
                     .number(DW_AT_data_member_location, axis * sizeof(uint32_t)));
    unit_.close();
    for (const auto &[name, offset] : kVariables) {
      EntryText variable(DW_TAG_variable);
      variable.string(DW_AT_name, name).reference(DW_AT_type, kAxes);
      unit_.leaf(
          variable.block(DW_AT_location, layout_ ? plus(recordSlot(0), offset) : Directives()));
    }
    unit_.leaf(EntryText(DW_TAG_variable)
                   .string(DW_AT_name, "warpSize")
                   .reference(DW_AT_type, kUnsigned)
                   .number(DW_AT_const_value, abi::kWarpSize));
  }

  void writeChildren(const Entry &parent, const NativeFunction *function) {
    for (const Entry *child : parent.children)
      if (numbers_.contains(child) && !isVirtualTable(*child)) write(*child, function);
  }

  void write(const Entry &entry, const NativeFunction *function) {
    if (entry.tag == DW_TAG_subprogram) {
      const auto native = natives_.find(&entry);
      function = native == natives_.end() ? nullptr : native->second;
    }
    EntryText text(entry.tag);
    if (function && entry.tag == DW_TAG_subprogram)
      placeFunction(entry, *function, text);
    else if (function)
      placeScope(entry, *function, text);
    const bool isRetyped = placeVariable(entry, function, text);
    for (const Attribute &attribute : entry.attributes)
      if (!isRetyped || attribute.name != DW_AT_type) copy(attribute, text);

    if (entry.children.empty()) return unit_.leaf(text, labelOf(entry));
    unit_.open(text, labelOf(entry));
    writeChildren(entry, function);
    unit_.close();
  }

  void copy(const Attribute &attribute, EntryText &text) {
    switch (attribute.name) {
    case DW_AT_low_pc:
    case DW_AT_high_pc:
    case DW_AT_ranges:
    case DW_AT_frame_base:
    case DW_AT_location:
    case DW_AT_address_class:
    case DW_AT_sibling:
    // In host code, a name should mean the host's function or variable.
    case DW_AT_external: return;
    case DW_AT_decl_file:
    case DW_AT_call_file:
      text.number(attribute.name, lines_.numberOf(pathOf(attribute.number)));
      return;
    default: break;
    }
    switch (attribute.form) {
    case DW_FORM_ref4:
      if (numbers_.contains(attribute.target))
        text.reference(attribute.name, labelOf(*attribute.target));
      break;
    case DW_FORM_string: text.string(attribute.name, attribute.bytes); break;
    case DW_FORM_block:
    case DW_FORM_block1:
    case DW_FORM_block2:
    case DW_FORM_block4: text.block(attribute.name, Directives().bytes(attribute.bytes)); break;
    default: text.add(attribute.name, attribute.form, Directives().bytes(attribute.bytes));
    }
  }

  void placeFunction(const Entry &entry, const NativeFunction &function, EntryText &text) const {
    text.address(DW_AT_low_pc, debug::labelOf(function, "start"));
    text.address(DW_AT_high_pc, debug::labelOf(function, "end"));
    if (!layout_) return;
    Directives record;
    record.byte(DW_OP_breg0 + kFramePointer).byte(0);
    record.byte(DW_OP_const4s).word(function.recordOffset).byte(DW_OP_plus);
    text.block(DW_AT_frame_base, record);
    // Such a result is not where the host's convention has it, and `finish` must not make one up.
    if (isAggregate(entry.plainType())) text.number(DW_AT_calling_convention, DW_CC_nocall);
  }

  // The wait between two statements is outside the scopes that end or begin there.
  void placeScope(const Entry &entry, const NativeFunction &function, EntryText &text) const {
    const auto *low = info_.markOf(entry, DW_AT_low_pc), *high = info_.markOf(entry, DW_AT_high_pc);
    if (!low || !high) return;
    const auto &statements = function.statements;
    const auto first =
                   std::ranges::lower_bound(statements, low->position, {}, &Statement::position),
               after =
                   std::ranges::lower_bound(statements, high->position, {}, &Statement::position);
    if (first >= after) return;
    text.address(DW_AT_low_pc, function.stopLabel(*first));
    text.address(DW_AT_high_pc, after == statements.end() ? debug::labelOf(function, "end")
                                                          : function.arrivalLabel(*after));
  }

  // Returns whether it has given the variable another type.
  bool placeVariable(const Entry &entry, const NativeFunction *function, EntryText &text) {
    constexpr size_t kAddressOperationBytes = 1 + sizeof(uint64_t);
    const Attribute *location = entry.find(DW_AT_location);
    if (!location) return false;
    const bool isAtSymbol =
        location->bytes.size() >= kAddressOperationBytes && location->bytes[0] == DW_OP_addr;
    const auto index = isAtSymbol ? info_.findVariable(location->symbol) : std::nullopt;
    Directives address = index && layout_ ? addressOf(*index, function) : Directives();
    // An empty location is that of a variable which is known, but optimised out.
    if (address.empty()) {
      text.block(DW_AT_location, address);
      return false;
    }
    text.block(DW_AT_location, address.bytes(location->bytes.substr(kAddressOperationBytes)));

    const Entry *array = entry.plainType();
    if (!info_.module().variables[*index].isDynamicShared() || !array ||
        array->tag != DW_TAG_array_type || array->children.size() != 1 || !array->plainType() ||
        !array->plainType()->find(DW_AT_byte_size))
      return false;
    const auto &added = dynamicArrays_.emplace_back(labelOf(entry) + "_type", array->plainType());
    text.reference(DW_AT_type, added.first);
    return true;
  }

  // Empty if this kernel has no such variable.
  Directives addressOf(uint32_t index, const NativeFunction *function) const {
    const ptx::Variable &variable = info_.module().variables[index];
    if (variable.isInDeviceMemory() && variable.isDefined)
      return plus(threadField(offsetof(DebugThread, symbols)), index * sizeof(uint64_t))
          .byte(DW_OP_deref);
    const Directives shared = threadField(offsetof(DebugThread, shared));
    if (variable.isDynamicShared()) return plus(shared, layout_->dynamicSharedOffset);
    if (variable.space == ptx::Space::Shared && layout_->offsets.contains(index))
      return plus(shared, layout_->offsets.at(index));
    if (!function) return {};
    const auto local = std::ranges::find(function->locals, index);
    if (local == function->locals.end()) return {};
    return recordSlot(1 + (local - function->locals.begin()));
  }

  // An `extern __shared__` array is as long as the launch has made it.
  void writeDynamicArray(const std::string &label, const Entry &element) {
    Directives count = threadField(offsetof(DebugThread, dynamicSharedBytes));
    count.byte(DW_OP_constu).unsignedLeb(element.find(DW_AT_byte_size)->number).byte(DW_OP_div);
    count.byte(DW_OP_lit1).byte(DW_OP_minus);
    unit_.open(EntryText(DW_TAG_array_type).reference(DW_AT_type, labelOf(element)), label);
    unit_.leaf(EntryText(DW_TAG_subrange_type).block(DW_AT_upper_bound, count));
    unit_.close();
  }

  void writeLines(const NativeFunction &function) {
    using Row = LineTableText::Row;
    const Statement &first = function.statements[0];
    const Entry &entry = *info_.entryOf(*function.source);
    const Attribute *file = entry.findInherited(DW_AT_decl_file),
                    *line = entry.findInherited(DW_AT_decl_line);
    // gdb moves a breakpoint from here to the end of the prologue.
    lines_.addRow(debug::labelOf(function, "start"), pathOf(file ? file->number : first.file),
                  line ? line->number : first.line, Row::Stops);
    for (const Statement &statement : function.statements) {
      const std::string path = pathOf(statement.file);
      // `step` enters a function as far as its second row.
      if (&statement != &first)
        lines_.addRow(function.arrivalLabel(statement), path, statement.line, Row::Continues);
      lines_.addRow(function.stopLabel(statement), path, statement.line,
                    &statement == &first ? Row::EndsPrologue : Row::Stops);
    }
    lines_.endSequence(debug::labelOf(function, "end"));
  }

  const DeviceInfo &info_;
  std::span<const NativeFunction> functions_;
  const ptx::KernelLayout *layout_;
  std::string folder_;
  std::unordered_map<const Entry *, const NativeFunction *> natives_;
  std::unordered_map<const Entry *, size_t> numbers_; // Of the entries that are kept.
  std::vector<std::pair<std::string, const Entry *>> dynamicArrays_;
  UnitText unit_;
  LineTableText lines_;
};

} // namespace

std::string NativeFunction::section() const { return ".text.weft" + std::to_string(number); }

std::string NativeFunction::arrivalLabel(const Statement &statement) const {
  return labelOf(*this, "arrival" + std::to_string(statement.position));
}

std::string NativeFunction::stopLabel(const Statement &statement) const {
  return labelOf(*this, "stop" + std::to_string(statement.position));
}

std::string describeKernel(const DeviceInfo &info, std::span<const NativeFunction> functions,
                           const ptx::KernelLayout &layout) {
  Directives text;
  for (const NativeFunction &function : functions) {
    text.add(".pushsection", function.section() + ",\"ax\",%progbits");
    // The function's code will go between the two.
    text.label(labelOf(function, "start")).add(".subsection", "1").label(labelOf(function, "end"));
    text.add(".popsection");
  }
  return text.append(Rewriter(info, functions, &layout).rewrite()).text();
}

std::string writeStandIn(const DeviceInfo &info) {
  std::vector<NativeFunction> functions;
  Directives text;
  // "R" keeps it from a linker's garbage collection. The extension looks for the symbol.
  text.add(".pushsection", ".text.weft,\"axR\",%progbits").add(".p2align", "2");
  text.label("cuweft_device_code").add("nop");
  for (const ptx::Function &source : info.module().functions) {
    const NativeFunction function{&source, unsigned(functions.size()), info.statementsOf(source)};
    if (function.statements.empty()) continue;
    text.label(labelOf(function, "start")).add("nop");
    for (const Statement &statement : function.statements)
      text.label(function.arrivalLabel(statement))
          .add("nop")
          .label(function.stopLabel(statement))
          .add("nop");
    text.label(labelOf(function, "end"));
    functions.push_back(function);
  }
  if (functions.empty()) return {};
  return text.add(".popsection").append(Rewriter(info, functions, nullptr).rewrite()).text();
}

} // namespace cuweft::debug
