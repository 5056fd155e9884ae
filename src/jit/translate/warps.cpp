// What the threads of a warp, a block or a cluster do together.
#include "jit/translate/translator.h"

namespace cuweft::jit {
namespace {

// The last operand. The old forms without .sync take the lanes that happen to be there.
Expr membersOf(Translator &t) {
  if (!t.has("sync")) return t.primitive(Primitive::ActiveMask);
  return t.input(t.mnemonic().operands.size() - 1);
}

Expr ballot(const Translator &t, Expr members, Expr vote) {
  return t.primitive(Primitive::WarpBallot, {members, vote});
}

Expr livingMembers(const Translator &t, Expr members) {
  return ballot(t, members, t.constant(Type::Pred, true));
}

WarpReduction reductionOf(const Translator &t) {
  if (t.has("min"))
    return isSigned(t.type()) ? WarpReduction::SignedMin : WarpReduction::UnsignedMin;
  if (t.has("max"))
    return isSigned(t.type()) ? WarpReduction::SignedMax : WarpReduction::UnsignedMax;
  if (t.has("and")) return WarpReduction::And;
  if (t.has("or")) return WarpReduction::Or;
  return t.has("xor") ? WarpReduction::Xor : WarpReduction::Add;
}

// The barrier's number is the operand at `first`, and its count of threads may follow.
Expr waitAtBarrier(Translator &t, size_t first, Expr vote) {
  const Expr threads = t.isGiven(first + 1) ? t.input(first + 1) : 0;
  return t.primitive(Primitive::Barrier, {t.input(first) % abi::kNamedBarriers, threads, vote});
}

} // namespace

Shuffled shuffle(Translator &t, Expr word) {
  const Expr lane = t.lane().asSigned(), b = t.input(2).asSigned() & 31, c = t.input(3).asSigned();
  const Expr segment = c >> 8 & 31, first = lane & segment, bound = first | (c & 31 & ~segment);
  const Expr source = t.has("up")     ? lane - b
                      : t.has("down") ? lane + b
                      : t.has("bfly") ? lane ^ b
                                      : first | (b & ~segment);
  const Expr isValid = t.has("up") ? source >= bound : source <= bound;
  return {t.primitive(Primitive::WarpRead, {membersOf(t), word, select(isValid, source, lane)}),
          isValid};
}

void translateShuffle(Translator &t) {
  const auto [value, isValid] = shuffle(t, t.input(1));
  t.outputWithPredicate(value, isValid);
}

void translateVote(Translator &t) {
  const Expr members = membersOf(t), vote = t.input(1);
  if (t.has("all")) return t.output(0, ballot(t, members, !vote) == 0);
  const Expr ayes = ballot(t, members, vote);
  if (t.has("uni")) return t.output(0, (ayes == 0) | (ballot(t, members, !vote) == 0));
  t.output(0, t.has("any") ? ayes != 0 : ayes);
}

void translateMatch(Translator &t) {
  const Expr members = membersOf(t);
  Expr peers = members;
  for (const Expr &word : split(t.input(1), Type::B32))
    peers = peers & t.primitive(Primitive::WarpMatch, {members, word});
  if (t.has("any")) return t.output(0, peers);
  const Expr allMatch = peers == livingMembers(t, members);
  t.outputWithPredicate(select(allMatch, peers, 0), allMatch);
}

void translateWarpReduce(Translator &t) {
  t.output(
      0, t.primitive(Primitive::WarpReduce, {membersOf(t), t.input(1), unsigned(reductionOf(t))}));
}

void translateElect(Translator &t) {
  const Expr leader = trailingZeros(livingMembers(t, membersOf(t)));
  t.outputWithPredicate(leader, leader == t.lane());
}

void translateActiveMask(Translator &t) { t.output(0, t.primitive(Primitive::ActiveMask)); }

void translateWarpBarrier(Translator &t) { livingMembers(t, membersOf(t)); }

void translateBlockBarrier(Translator &t) {
  if (t.has("arrive"))
    t.primitive(Primitive::BarrierArrive, {t.input(0) % abi::kNamedBarriers, t.input(1)});
  else
    waitAtBarrier(t, 0, t.constant(Type::Pred, false));
}

void translateCountingBarrier(Translator &t) {
  const Expr count = waitAtBarrier(t, 1, t.has("and") ? !t.input(3) : t.input(3));
  t.output(0, t.has("popc") ? count : t.has("and") ? count == 0 : count != 0);
}

void translateClusterBarrier(Translator &t) {
  t.primitive(t.has("arrive") ? Primitive::ClusterArrive : Primitive::ClusterWait);
}

} // namespace cuweft::jit
