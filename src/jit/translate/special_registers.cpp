#include "jit/translate/translator.h"

namespace cuweft::jit {

Expr readSpecialRegister(Translator &t, ptx::SpecialRegister which, unsigned axis) {
  constexpr unsigned kWarpsPerMultiprocessor = 64;
  const auto word = [&](BlockValue value, unsigned along = 0) {
    return t.blockValue(value, along).to(Type::U32);
  };
  const auto read = [&](ptx::SpecialRegister other, unsigned along = 0) {
    return readSpecialRegister(t, other, along);
  };
  const auto number = [&](uint32_t value) { return t.constant(Type::U32, value); };

  using enum ptx::SpecialRegister;
  switch (which) {
  case ThreadIndex: return t.primitive(Primitive::ThreadIndex, {axis});
  case BlockSize: return word(BlockValue::BlockSizeX, axis);
  case BlockIndex: return word(BlockValue::BlockIndexX, axis);
  case GridSize: return word(BlockValue::GridSizeX, axis);
  case Lane: return t.lane();
  case Warp: return t.primitive(Primitive::ThreadRank) / abi::kWarpSize;
  case WarpCount: return number(kWarpsPerMultiprocessor);
  case Multiprocessor: return word(BlockValue::Multiprocessor);
  case MultiprocessorCount: return word(BlockValue::MultiprocessorCount);
  case GridId: return t.blockValue(BlockValue::GridId);
  case WorkspaceHigh: return (t.blockValue(BlockValue::GridWorkspace) >> 32).to(Type::U32);
  case WorkspaceLow: return word(BlockValue::GridWorkspace);

  case HasClusters: return word(BlockValue::HasClusters) != 0;
  case ClusterSize: return word(BlockValue::ClusterSizeX, axis);
  case ClusterIndex: return read(BlockIndex, axis) / read(ClusterSize, axis);
  case ClusterCount: return read(GridSize, axis) / read(ClusterSize, axis);
  case IndexInCluster: return read(BlockIndex, axis) % read(ClusterSize, axis);
  case RankInCluster: return word(BlockValue::SharedOrigin) / abi::kSharedStride;
  case ClusterVolume: return read(ClusterSize, 0) * read(ClusterSize, 1) * read(ClusterSize, 2);

  case LanesEqual: return 1 << t.lane();
  case LanesFrom: return -1 << t.lane();
  case LanesAbove: return -2 << t.lane();
  case LanesBelow: return ~read(LanesFrom);
  case LanesUpTo: return ~read(LanesAbove);

  // A cycle is a nanosecond.
  case Clock64:
  case Timer: return t.service(abi::Service::Clock);
  case Clock:
  case TimerLow: return read(Timer).to(Type::U32);
  case ClockHigh:
  case TimerHigh: return (read(Timer) >> 32).to(Type::U32);

  case DynamicSharedBytes: return word(BlockValue::DynamicSharedBytes);
  case TotalSharedBytes: {
    constexpr uint32_t kUnit = 128;
    const uint32_t staticBytes = t.kernel().layout.dynamicSharedOffset - abi::kSharedStart;
    return (read(DynamicSharedBytes) + (staticBytes + kUnit - 1)) & -kUnit;
  }
  case AllSharedBytes: return read(TotalSharedBytes) + abi::kSharedStart;
  case ReservedEnd:
  case ReservedCapacity: return number(abi::kSharedStart);
  case ReservedBegin:
  case ReservedPart:
  case Environment:
  case Counter: return number(0);
  case Counter64:
  case CurrentGraph: return t.constant(Type::U64, 0);
  }
  t.fail("an unknown special register");
}

} // namespace cuweft::jit
