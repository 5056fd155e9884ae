// Asynchronous copies and wgmma. Other statements run while one is pending, and its result is read
// only after its wait. They stand only in the entry, so that no recursion reuses their memory.
#include "generator.h"

namespace cuweft::differential {
namespace {

// A tile is aligned, since its swizzle depends on its address.
constexpr unsigned kTileBytes = 2048, kTileAlignment = 1024, kMapBytes = 128;
constexpr Width kUnit{"v4.u32", 4, 4};

std::string at(const Operand &address) { return '[' + address.text + ']'; }

} // namespace

Operand Generator::sharedMemory(unsigned bytes, unsigned alignment) {
  sharedBytes += bytes + alignment;
  kernel.arrays.push_back({freshName("array"), bytes, alignment});
  return kernel.arrays.back().name;
}

// A jump or an exit would miss the wait.
void Generator::whilePending() {
  Context inner = context;
  inner.targets.clear();
  inner.mayExit = false;
  if (random.oneIn(2)) body(inner);
}

void Generator::inFirstThread(const Action &write) {
  eitherWay(compare("eq.u32", "%rank", 0), Spread::Lane, write, {});
}

Operand Generator::inputUnits(Spread spread, unsigned bytes) {
  const Index unit = indexBelow(spread, (kInputBytes - bytes) / kUnit.bytes());
  return computeWide("mad.wide.s32",
                     {compute("sub.s32", {unit.value, unit.low}), kUnit.bytes(), "%in"});
}

void Generator::smallCopy() {
  const Width width = random.pick({kWord, Width{"v2.u32", 4, 2}, kUnit});
  const Operand cells = sharedMemory(kernel.launch.threads() * width.bytes(), kUnit.bytes());
  const Operand own = compute("mad.lo.u32", {"%rank", width.bytes(), compute("mov.u32", {cells})});
  const Operand source = inputUnits(Spread::Lane, width.bytes());
  const Operand available = random.oneIn(2)
                                ? Operand(width.bytes())
                                : compute("rem.u32", {value(anySpread()), width.bytes() + 1});
  instruction("cp.async.ca.shared.global", {at(own), at(source), width.bytes(), available});
  const bool commits = random.oneIn(2);
  if (commits) line("cp.async.commit_group;");
  whilePending();
  if (commits) line("cp.async.commit_group;");
  line(commits ? "cp.async.wait_group 1;" : "cp.async.wait_all;");
  keep(load({".shared", at(own)}, width));
}

// Of the input as 60 rows of 200 words. A box has kTileBytes.
void Generator::buildTensorMap(const Operand &map) {
  const int swizzle = random.below(4), width = swizzle ? 4 << swizzle : random.pick({4, 16, 64});
  for (unsigned offset = 0; offset < kMapBytes; offset += sizeof(uint64_t))
    instruction("st.global.u64", {at(map.text + '+' + std::to_string(offset)), 0});
  const auto set = [&](const std::string &field, const std::string &operands) {
    const bool isWide = field == "global_address" || field == "global_stride";
    instruction("tensormap.replace.tile." + field + ".global.b1024.b" + (isWide ? "64" : "32"),
                {at(map), operands});
  };
  set("global_address", "%in");
  set("rank", "1");
  set("elemtype", "2");
  set("swizzle_mode", std::to_string(swizzle));
  set("global_stride", "0, 800");
  set("global_dim", "0, 200");
  set("global_dim", "1, 60");
  const int step = random.between(1, 2);
  set("element_stride", "0, 1");
  set("element_stride", "1, " + std::to_string(step));
  set("box_dim", "0, " + std::to_string(width));
  set("box_dim", "1, " + std::to_string(kTileBytes / kWord.bytes() / width * step));
  line("fence.proxy.tensormap::generic.release.gpu;");
  instruction("fence.proxy.tensormap::generic.acquire.gpu", {at(map), kMapBytes});
}

// It traps rather than hang a GPU.
void Generator::awaitFirstPhase(const Operand &mbarrier) {
  const std::string again = freshName("$wait");
  const Operand tries = compute("mov.u32", {0});
  label(again);
  instruction("add.u32", {tries, tries, 1});
  guarded(compare("gt.u32", tries, 1 << 20), "trap", {});
  const Operand hasEnded = compute("mbarrier.try_wait.parity.shared.b64", {at(mbarrier), 0}, "%p");
  guarded('!' + hasEnded.text, "bra", {again});
}

// One thread fetches a tile for its block, and may add it to the output.
void Generator::bulkCopy() {
  const Operand tile = sharedMemory(kTileBytes, kTileAlignment), full = sharedMemory(8, 8);
  const unsigned blocks = kernel.launch.blocks();
  // The map's bytes differ between devices, so they are cleared after use.
  Operand map;
  if (random.oneIn(2)) {
    const unsigned offset = reserveOutput((blocks + 1) * kMapBytes) + kMapBytes - 1;
    const Operand own = computeWide("mad.wide.u32", {"%block", kMapBytes, "%out"});
    map = computeWide("and.b64", {computeWide("add.u64", {own, offset}), -int(kMapBytes)});
  }
  inFirstThread([&] {
    instruction("mbarrier.init.shared.b64", {at(full), 1});
    line("fence.proxy.async;");
    instruction("mbarrier.arrive.expect_tx.shared.b64", {"_", at(full), kTileBytes});
    const std::string spaces = ".shared::cluster.global.mbarrier::complete_tx::bytes";
    if (map.text.empty())
      return instruction(
          "cp.async.bulk" + spaces,
          {at(tile), at(inputUnits(Spread::Block, kTileBytes)), kTileBytes, at(full)});
    buildTensorMap(map);
    const Operand x =
        compute("mad.lo.s32", {compute("rem.u32", {value(Spread::Block), 56}), 4, -8});
    const Operand y = compute("sub.s32", {compute("rem.u32", {value(Spread::Block), 70}), 8});
    instruction("cp.async.bulk.tensor.2d" + spaces,
                {at(tile), at(map.text + ", {" + x.text + ", " + y.text + '}'), at(full)});
  });
  barrier();
  whilePending();
  awaitFirstPhase(full);
  const Width width = anyWidth();
  const Array cells{".shared", tile, 0, kTileBytes / width.bytes(), width};
  keep(load(addressOf(cells, indexBelow(Spread::Lane, cells.cells)), cells.width));
  line("fence.proxy.async;");
  barrier();
  inFirstThread([&] {
    instruction("mbarrier.inval.shared.b64", {at(full)});
    for (unsigned offset = 0; offset < kMapBytes && !map.text.empty(); offset += sizeof(uint64_t))
      instruction("st.global.u64", {at(map.text + '+' + std::to_string(offset)), 0});
    if (random.oneIn(2)) return;
    const Operand sums = computeWide("add.u64", {"%out", reserveOutput(kTileBytes)});
    instruction(std::string("cp.reduce.async.bulk.global.shared::cta.bulk_group") +
                    random.pick({".add.u32", ".min.s32", ".max.u64", ".xor.b32"}),
                {at(sums), at(tile), kTileBytes});
    line("cp.async.bulk.commit_group;");
    line("cp.async.bulk.wait_group 0;");
  });
}

void Generator::warpgroupProduct() {
  const Operand tile = sharedMemory(kTileBytes, kTileAlignment), start = compute("mov.u32", {tile});
  // Each thread of the first warpgroup writes 16 bytes, which are finite in any type.
  const Operand word = compute("and.b32", {value(Spread::Lane), 0xb7b7b7b7});
  const Operand other = compute("and.b32", {loadInput(Spread::Lane), 0xb7b7b7b7});
  const Operand own = compute("mad.lo.u32", {compute("rem.u32", {"%rank", 128}), 16, start});
  guarded(compare("lt.u32", "%rank", 128), "st.shared.v4.u32",
          {at(own), '{' + word.text + ", " + other.text + ", " + other.text + ", 0x3434b434}"});
  line("fence.proxy.async;");
  barrier();

  const auto fourRegisters = [&](const std::function<Operand()> &make) {
    return std::array{make(), make(), make(), make()};
  };
  const auto listOf = [](const std::array<Operand, 4> &all) {
    return '{' + all[0].text + ", " + all[1].text + ", " + all[2].text + ", " + all[3].text + '}';
  };
  // Without a swizzle, in which core matrices are 128 and 256 bytes apart.
  const Operand descriptor =
      computeWide("or.b64", {computeWide("cvt.u64.u32", {compute("shr.u32", {start, 4})}),
                             8 << 16 | 16L << 32});
  const bool hasRegisters = random.oneIn(2);
  Operand a = descriptor;
  if (hasRegisters) {
    a = listOf(fourRegisters([&] { return freshName("%r"); }));
    instruction(std::string("ldmatrix.sync.aligned.m8n8.x4") + random.pick({"", ".trans"}) +
                    ".shared.b16",
                {a, at(own)});
  }
  const std::string form = random.pick({"k16.f32.f16.f16", "k16.f32.bf16.bf16", "k8.f32.tf32.tf32",
                                        "k32.f32.e4m3.e5m2", "k32.s32.s8.u8"});
  std::string options = compare("ne.u32", value(Spread::Block), 0).text;
  if (!mentions(form, "s32")) options += random.pick({", 1, 1", ", -1, 1", ", 1, -1"});
  for (int i = hasRegisters; i < 2 && form.starts_with("k16"); ++i)
    options += random.pick({", 0", ", 1"});
  const auto sums =
      fourRegisters([&] { return compute("and.b32", {value(anySpread()), 0xbfffffff}); });
  line("wgmma.fence.sync.aligned;");
  for (int count = random.between(1, 2); count > 0; --count)
    instruction("wgmma.mma_async.sync.aligned.m64n8" + form,
                {listOf(sums), a, descriptor, options});
  line("wgmma.commit_group.sync.aligned;");
  whilePending();
  instruction("bar.warp.sync", {-1});
  line("wgmma.wait_group.sync.aligned 0;");
  for (const Operand &sum : sums) observe(sum);
  line("fence.proxy.async;");
  barrier();
}

} // namespace cuweft::differential
