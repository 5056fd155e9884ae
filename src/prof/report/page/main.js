// Puts the page together.

const { profile, trace, sources, roofs } = JSON.parse(document.getElementById("data").textContent);
const mostRows = 100, allKernels = profile.kernels.filter(kernel => kernel.launches), kernels = allKernels.slice(0, mostRows);
const cutShort = rows => rows.length > mostRows ? ` These are the ${mostRows} longest of ${rows.length}.` : "";
const inside = html("div", {}), counters = html("div", {});

function kernelList(chosen) {
  const most = largest(kernels.map(kernel => kernel.predicted_us), 1e-9);
  const bar = kernel => html("div", { class: "track" },
    html("div", { class: "bar", style: `width: ${100 * kernel.predicted_us / most}%` }));
  return section("kernels", "Kernels", `Times are estimates for an H100. Choose a kernel to look inside it.${cutShort(allKernels)}`,
    table(["Name", "#Launches", "#Each", "In all", "Limited by"], kernels.map((kernel, index) =>
      [choice(`kernel-${index}`, kernels.some(other => other !== kernel && other.name === kernel.name) ? launchOf(kernel) : kernel.name,
              kernel === chosen, () => show(kernel)), kernel.launches,
       time(kernel.predicted_us / kernel.launches), bar(kernel), kernel.limited_by])));
}

function show(kernel, access) {
  const waste = ({ cost, ideal_cost }) => cost - ideal_cost, focus = document.activeElement?.id;
  access ??= [...kernel.accesses].sort((a, b) => waste(b) - waste(a))[0];
  inside.replaceChildren(
    html("div", { class: "pair wide" }, kernelList(kernel), verdict(kernel)),
    html("div", { class: "pair wide" }, source(sources, kernel, access, show), warp(access)),
    html("div", { class: "pair" }, bounds(kernel), roofline(roofs, kernels, kernel, show)));
  counters.replaceChildren(table(["Metric", "#Value"], Object.entries(kernel.counters)
    .filter(([, value]) => value).map(([name, value]) => [name, value.toLocaleString("en")])));
  if (focus) document.getElementById(focus)?.focus({ preventScroll: true });
}

const measured = Object.entries(profile.times).flatMap(([kind, rows]) => [
  ...rows.slice(0, mostRows).map(row => [kind, row.name, row.count, time(row.total_us), time(row.total_us / row.count)]),
  ...rows.length > mostRows ? [[kind, cutShort(rows), "", "", ""]] : []]);
const paging = Object.entries(profile.managed_memory).filter(([, value]) => value)
  .map(([name, value]) => [name.replaceAll("_", " "), value.toLocaleString("en")]);
const uncounted = profile.kernels.filter(kernel => kernel.uncounted_launches)
  .map(kernel => [kernel.name, kernel.uncounted_launches]);

document.title = `Profile of ${profile.command}`;
fill(document.querySelector("main"), {}, [
  html("h1", {}, html("span", {}, "Profile of "), profile.command), inside,
  uncounted.length ? section("uncounted", "Not counted", "These launches faulted, or ran on the thread executor.",
                             table(["Kernel", "#Launches"], uncounted)) : "",
  paging.length ? section("managed", "Managed memory", "Modelled, in pages of 64 KiB.", table(["", "#Count"], paging)) : "",
  timeline(trace, profile.kernels.length > 0),
  measured.length || kernels.length ? "" : html("p", {}, "Nothing was recorded: the program made no CUDA calls, or was not built by cuweft."),
  measured.length ? (kernels.length ? folded : section)("times", "Measured times", "On the device that ran the program.",
                                                        table(["Kind", "Name", "#Count", "#Total", "#Mean"], measured)) : "",
  kernels.length ? folded("counters", "Counters", "The chosen kernel's, summed over its launches.", counters) : ""]);
if (kernels.length) show(kernels[0]);
