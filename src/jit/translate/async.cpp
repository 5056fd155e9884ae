// Asynchronous copies without a tensor map, and their groups.
#include "jit/translate/async.h"

namespace cuweft::jit {
namespace {

using abi::AsyncQueue;
using abi::AsyncSites;
using abi::Reduction;
using abi::Service;
using abi::TensorElement;

Reduction bulkReductionOf(const Translator &t) {
  using enum Reduction;
  return t.choose<Reduction>({{"add", Add},
                              {"min", Min},
                              {"max", Max},
                              {"inc", Increment},
                              {"dec", Decrement},
                              {"and", And},
                              {"or", Or},
                              {"xor", Xor}});
}

// Unlike atom.add, it keeps subnormal floats.
TensorElement reducedElementOf(const Translator &t) {
  using enum TensorElement;
  return t.choose({{"s32", S32},
                   {"b64", U64},
                   {"u64", U64},
                   {"s64", S64},
                   {"f16", F16},
                   {"bf16", BF16},
                   {"f32", F32},
                   {"f64", F64}},
                  U32);
}

AsyncQueue queueOf(const Translator &t) {
  return t.has("bulk") ? AsyncQueue::BulkCopies : AsyncQueue::Copies;
}

} // namespace

bool isAsync(const ptx::Instruction &instruction) {
  using enum ptx::Operation;
  return llvm::is_contained(
      {AsyncCopy, ArriveAfterCopies, BulkCopy, TensorLoad, TensorStore, WarpgroupProduct},
      instruction.mnemonic->operation);
}

Expr asyncSites(const Translator &t, const AsyncAccesses &accesses) {
  Observation &observation = t.observation();
  AsyncSites sites;
  const auto add = [&](AsyncSites::Role role, bool happens, const abi::Site &site) {
    if (!happens || !observation.wants(site.kind)) return;
    const uint32_t index = observation.addSite(site);
    if (!sites.wanted) sites.first = index;
    sites.wanted |= 1U << role;
  };
  const auto access = [&](EventKind kind, Space space, unsigned bytes) {
    const bool hasValue = kind == EventKind::Store && observation.wants(EventKind::StoredValue);
    return abi::Site{.kind = kind,
                     .space = abi::MemorySpace(space),
                     .order = kind == EventKind::Atomic ? Order::Relaxed : Order::Weak,
                     .bytes = bytes,
                     .words = hasValue ? 1 + (bytes + 7) / 8 : 1,
                     .isAsync = true};
  };
  const bool reads = accesses.from != Space::Generic, writes = accesses.to != Space::Generic;
  const EventKind write = accesses.reduces ? EventKind::Atomic : EventKind::Store;
  add(AsyncSites::kIssue, reads, {.kind = EventKind::AsyncIssue, .words = 2});
  add(AsyncSites::kLoad, reads, access(EventKind::Load, accesses.from, accesses.bytes));
  add(AsyncSites::kLoadByte, writes, access(EventKind::Load, accesses.from, 1));
  add(AsyncSites::kStore, writes, access(write, accesses.to, accesses.bytes));
  add(AsyncSites::kStoreByte, writes, access(write, accesses.to, 1));
  add(AsyncSites::kSourceRead, accesses.to == Space::Global,
      {.kind = EventKind::AsyncSourceRead, .words = 1});
  add(AsyncSites::kCompletion, reads, {.kind = EventKind::AsyncCompletion, .words = 2});
  add(AsyncSites::kSignal, accesses.signals,
      {.kind = EventKind::Atomic,
       .space = abi::MemorySpace::Shared,
       .order = Order::AcquireRelease,
       .bytes = sizeof(uint64_t),
       .words = 1});
  add(AsyncSites::kPhaseEnd, accesses.signals, {.kind = EventKind::PhaseEnd, .words = 1});
  return t.constant(Type::U64, std::bit_cast<uint64_t>(sites));
}

Expr sharedAddress(const Translator &t, const Address &address) {
  if (address.space == Space::Shared) return address.value;
  return t.fromGeneric(Space::Shared, address.value).to(Type::U32);
}

Expr sharedAddress(Translator &t, size_t operand) {
  return sharedAddress(
      t, t.address(operand, t.mnemonic().spaces.empty() ? Space::Generic : Space::Shared));
}

void issueBulkCopy(Translator &t, abi::BulkCopy copy, const Exprs &arguments) {
  copy.toShared = t.space(0) == Space::Shared;
  copy.fromShared = t.space(1) == Space::Shared;
  copy.isMulticast = t.has("multicast::cluster");
  copy.reduction = bulkReductionOf(t);
  Exprs words{asyncSites(t, {.from = t.space(1),
                             .to = t.space(0),
                             .reduces = t.has("reduce"),
                             .signals = copy.toShared}),
              std::bit_cast<uint64_t>(copy)};
  llvm::append_range(words, arguments);
  t.service(Service::IssueBulkCopy, words);
}

void commitGroup(Translator &t, AsyncQueue queue) {
  if (t.kernel().isAsync) t.service(Service::CommitGroup, {unsigned(queue)});
}

void awaitGroups(Translator &t, AsyncQueue queue) {
  const int64_t pending = t.has("wait_all") ? 0 : t.operand(0).value;
  if (pending < 0) t.fail("the count of groups cannot be negative");
  if (t.kernel().isAsync)
    t.service(Service::AwaitGroups, {unsigned(queue), pending, t.has("read")});
}

void translateAsyncCopy(Translator &t) {
  const int64_t bytes = t.operand(2).value;
  if (bytes != 4 && bytes != 8 && bytes != 16) t.fail("the size must be 4, 8 or 16");
  Expr available = bytes;
  // A lone operand after the size is the cache policy, if there is to be one.
  if (t.isGiven(t.has("L2::cache_hint") ? 4 : 3)) {
    const Expr limit = t.input(3);
    available =
        limit.type() == Type::Pred ? select(limit, 0, bytes) : min(resize(limit, Type::U32), bytes);
  }
  t.service(Service::IssueCopy,
            {asyncSites(t, {Space::Global, Space::Shared, unsigned(bytes)}), sharedAddress(t, 0),
             t.address(1, Space::Global).value, available, bytes});
}

void translateBulkCopy(Translator &t) {
  const bool takesIntegers = bulkReductionOf(t) > Reduction::Max;
  if (t.has("reduce") && !isInteger(t.type()) &&
      (takesIntegers || (isFloat(t.type()) && !t.has("add"))))
    t.fail("this operation needs an integer type");
  issueBulkCopy(t, {.element = reducedElementOf(t)},
                {t.address(0, t.space(0)).value, t.address(1, t.space(1)).value,
                 t.has("bulk_group") ? 0 : sharedAddress(t, 3),
                 t.has("multicast::cluster") ? t.input(4) : 0, t.input(2)});
}

void translateCommitCopies(Translator &t) { commitGroup(t, queueOf(t)); }

void translateAwaitCopies(Translator &t) {
  if (t.has("wait_all")) translateCommitCopies(t);
  awaitGroups(t, queueOf(t));
}

// The services reach memory as threads do, so only a tool cares.
void translateProxyFence(Translator &t) {
  t.observation().emit(t.builder(), {EventKind::ProxyFence, abi::MemorySpace(t.space())});
}

} // namespace cuweft::jit
