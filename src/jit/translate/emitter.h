// Emits what an Expr's operators cannot: memory accesses, control flow and primitives.
#pragma once

#include "jit/ir/primitives.h"
#include "jit/translate/expr.h"
#include "jit/translate/observation.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cuweft::jit {

using abi::EventKind;
using abi::Order;
using ptx::Space;

// jit/warp has other types of these names.
inline namespace translation {

struct Address {
  Space space = Space::Generic;
  Expr value; // A u32 in shared and local memory, and else a u64.
  // The alloca of a call's parameter. `value` is then a constant offset into it.
  llvm::Value *slot = nullptr;

  Address operator+(Expr offset) const { return {space, value + offset, slot}; }
};

struct Access {
  Order order = Order::Weak;
  unsigned alignment = 0; // 0 for the size of the value.
  bool isPart = false;    // Of an access that has been announced as a whole.
};

} // namespace translation

constexpr Type addressTypeOf(Space space) {
  return space == Space::Shared || space == Space::Local ? Type::U32 : Type::U64;
}

// Add, Min and Max go by the operand's type.
enum class AtomicOperation { Exchange, Add, Min, Max, And, Or, Xor, Increment, Decrement };

class Emitter {
public:
  Emitter(llvm::IRBuilderBase &builder, Observation &observation)
      : builder_(builder), observation_(observation) {}

  llvm::IRBuilderBase &builder() const { return builder_; }
  Observation &observation() const { return observation_; }
  Expr constant(Type type, Expr literal) const { return literal.materialised(builder_, type); }

  Expr load(const Address &address, Type type, Access access = {}) const;
  void store(const Address &address, Expr value, Access access = {}) const;
  // These return what the memory held before.
  Expr atomic(AtomicOperation operation, const Address &address, Expr operand, Access access) const;
  Expr compareAndSwap(const Address &address, Expr expected, Expr desired, Access access) const;
  // A block and its cluster run on one core, so a fence among them only binds the optimiser.
  void fence(Order order, bool reachesOtherCores) const;

  // Tell a tool, if one wants to know. Single accesses, fences and primitives do so themselves.
  void announce(EventKind kind, std::initializer_list<Expr> words = {}) const;
  void announceAccess(EventKind kind, const Address &address, unsigned bytes, Order order,
                      std::span<const Expr> stored = {}) const;

  // Literal arguments are u32, and the result is a u32 or a u64.
  Expr primitive(Primitive which, std::span<const Expr> arguments) const;
  Expr primitive(Primitive which, std::initializer_list<Expr> arguments = {}) const {
    return primitive(which, std::span(arguments));
  }
  Expr blockValue(BlockValue which, unsigned axis = 0) const;
  Expr lane() const { return primitive(Primitive::ThreadRank) & (abi::kWarpSize - 1); }
  // For `.aligned` code: gathers all lanes of the warp. Returns those that have not exited.
  Expr meetWarp() const {
    return primitive(Primitive::WarpBallot, {abi::kAllLanes, constant(Type::Pred, true)});
  }
  // Arguments are passed as their bits, zero-extended. The result is a u64.
  Expr service(abi::Service which, const Exprs &arguments = {}) const;
  void require(Expr condition, abi::Fault otherwise) const;
  // Ends the kernel. What is emitted next is unreachable.
  void raise(abi::Fault fault);

  using Code = llvm::function_ref<void()>;
  void ifThen(Expr condition, Code body, Code otherwise = {});
  // Runs body(i) where the value equals cases[i].
  void switchOn(Expr value, std::span<const uint64_t> cases, llvm::function_ref<void(size_t)> body,
                Code otherwise);
  struct Step {
    Expr next, again;
  };
  // Runs the body at least once, each time on the last step's value. Returns the final one.
  Expr repeat(Expr initial, llvm::function_ref<Step(Expr)> body);
  // Runs the body on 0, stride, 2 * stride and so on, below the end.
  void forEach(Expr end, unsigned stride, llvm::function_ref<void(Expr)> body);

protected:
  // Whether what is emitted now may be skipped while later code runs.
  bool isConditional() const { return conditionDepth_ > 0; }
  // After a terminator: what follows goes into a block that nothing jumps to.
  void startDeadBlock() const;

private:
  llvm::Value *pointerTo(const Address &address) const;

  llvm::IRBuilderBase &builder_;
  Observation &observation_;
  unsigned conditionDepth_ = 0;
};

} // namespace cuweft::jit
