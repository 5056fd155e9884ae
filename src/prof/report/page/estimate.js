// How well a kernel uses an H100, and what limits it.

const boundMeanings = {
  "launch overhead": "Starting it takes longer than its work.",
  "starting blocks": "Its blocks end faster than new ones can start.",
  "DRAM bandwidth": "Main memory is busy all the time. Only moving fewer bytes will help.",
  "L2 bandwidth": "The cache that all blocks share cannot serve its sectors any faster.",
  "L1 and shared memory": "Each multiprocessor serves one cache line or one wavefront a cycle.",
  "atomics": "Atomics take turns, above all those on the same or nearby addresses.",
  "instruction issue": "The schedulers are always busy. Only fewer instructions will help.",
  "arithmetic": "One kind of arithmetic unit is busy all the time.",
  "latency": "Warps wait for results, and too few others are ready to run meanwhile.",
};

function scores({ counters }) {
  const threads = ["x", "y", "z"].reduce((product, axis) => product * counters[`launch__block_dim_${axis}`], 1);
  return [
    ["coalescing", "The fewest sectors that would hold the data, of those that global accesses touch",
      counters.memory_l2_theoretical_sectors_global_ideal, counters.memory_l2_theoretical_sectors_global],
    ["bank efficiency", "The wavefronts of shared memory that are no bank conflicts",
      counters.memory_l1_wavefronts_shared_ideal, counters.memory_l1_wavefronts_shared],
    ["active lanes", `The lanes of a warp that take part in an instruction, in blocks of ${threads} threads`,
      counters["cuweft__ptx_thread_inst_executed.sum"], 32 * counters["cuweft__ptx_inst_executed.sum"]],
    ["occupancy", "The warps that fit on a multiprocessor, of the 64 that could",
      counters.sm__maximum_warps_per_active_cycle_pct, 100],
  ].filter(([, , , whole]) => whole).map(([name, meaning, part, whole]) => {
    const percent = Math.min(100, 100 * part / whole), grade = percent >= 75 ? "good" : percent >= 40 ? "warm" : "hot";
    return html("div", { class: "tile", title: meaning }, html("b", { class: grade }, `${Math.round(percent)} %`), name);
  });
}

function launchOf(kernel) {
  const shape = part => `(${["x", "y", "z"].map(axis => kernel.counters[`launch__${part}_dim_${axis}`])
    .join(", ").replace(/(, 1)+$/, "")})`.replace(/^\((\d+)\)$/, "$1");
  const shared = kernel.counters.launch__shared_mem_per_block_dynamic;
  return `${kernel.name}<<<${shape("grid")}, ${shape("block")}${shared ? `, ${shared}` : ""}>>>`;
}

function verdict(kernel) {
  return section("verdict", launchOf(kernel),
    ["Limited by ", html("b", { class: "hot" }, kernel.limited_by), `. ${boundMeanings[kernel.limited_by] ?? ""}`],
    html("div", { class: "tiles" }, scores(kernel)),
    kernel.advice.filter(({ line }) => !line).map(({ text }) => html("div", { class: "advice" }, text)));
}

function bounds(kernel) {
  const entries = Object.entries(kernel.bounds_us), most = largest(entries.map(([, us]) => us), 1e-9);
  return section("bounds", "What limits it (estimate)", "The time that each part of an H100 would need alone.",
    svg("svg", { viewBox: "0 0 560 240" }, entries.map(([name, us], row) => [
      svg("text", { x: 134, y: 26 * row + 18, "text-anchor": "end" }, name, svg("title", {}, boundMeanings[name] ?? "")),
      svg("rect", { x: 142, y: 26 * row + 6, width: 350 * us / most, height: 16, rx: 3,
                    fill: name === kernel.limited_by ? "var(--hot)" : "var(--accent)" }),
      svg("text", { x: 148 + 350 * us / most, y: 26 * row + 18, class: "quiet" }, time(us / kernel.launches))])));
}

function roofline(roofs, kernels, chosen, choose) {
  const x = intensity => 62 + 74 * (Math.log10(Math.min(Math.max(intensity, 0.01), 1e4)) + 2);
  const y = gflops => 206 - 39 * Math.log10(Math.min(Math.max(gflops, 1), 1e5));
  const label = (text, attributes) => svg("text", { class: "quiet", ...attributes }, text);
  const columns = [-2, -1, 0, 1, 2, 3, 4].map(power => 10 ** power).map(intensity => [
    svg("path", { d: `M${x(intensity)} ${y(1e5)}V${y(1)}`, stroke: "var(--rule)" }),
    label(short(intensity), { x: x(intensity), y: 220, "text-anchor": "middle" })]);
  const levels = [0, 1, 2, 3, 4, 5].map(power => 10 ** power).map(gflops => [
    svg("path", { d: `M${x(0)} ${y(gflops)}H${x(1e4)}`, stroke: "var(--rule)" }),
    label(short(gflops), { x: x(0) - 5, y: y(gflops) + 4, "text-anchor": "end" })]);
  const lines = ["float", "double"].map(type => [
    svg("path", { d: `M${x(0.01)} ${y(roofs.dram / 100)}L${x(roofs[type] / roofs.dram)} ${y(roofs[type])}H${x(1e4)}`,
                  fill: "none", stroke: "var(--quiet)", "stroke-width": 2 }),
    label(type, { x: x(1e4) + 5, y: y(roofs[type]) + 4 })]);
  const dots = [...kernels.filter(kernel => kernel !== chosen), chosen].filter(kernel => kernel.float_operations).map(kernel => {
    const intensity = kernel.float_operations / Math.max(kernel.predicted_dram_bytes, 1);
    const gflops = kernel.float_operations / kernel.predicted_us / 1e3, isChosen = kernel === chosen;
    return [svg("circle", { cx: x(intensity), cy: y(gflops), r: 6, onclick: () => choose(kernel), stroke: "var(--card)",
                            fill: isChosen ? "var(--hot)" : "var(--accent)" }, svg("title", {}, kernel.name)),
      isChosen ? svg("text", { x: x(intensity), y: y(gflops) + (gflops < 5 ? -10 : 19), "text-anchor": "middle" },
                     `${short(gflops)} GFLOP/s`) : ""];
  });
  const note = chosen.float_operations ? "GFLOP/s. DRAM sets the slope of the roof, and arithmetic its flat part."
    : "This kernel does no floating-point arithmetic, so it has no dot.";
  return section("roofline", "Roofline (estimate)", note, svg("svg", { viewBox: "0 0 560 240" }, columns, levels, lines, dots,
    label("operations for each byte of DRAM", { x: x(10), y: 236, "text-anchor": "middle" })));
}
