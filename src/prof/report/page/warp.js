// One warp's access. Memory is drawn in rows of 128 bytes: a cache line, or one word of each bank.

const isShared = access => access.kind.startsWith("shared");
const costOf = (access, count) => counted(count, isShared(access) ? "wavefront" : "sector");

function warp(access) {
  if (!access) return section("warp", "One warp's addresses", "This kernel touches neither global nor shared memory.");
  const lanesAt = new Map();
  access.worst_addresses.forEach((address, lane) => {
    if (address !== null) lanesAt.set(address, [...lanesAt.get(address) ?? [], lane]);
  });
  const addresses = [...lanesAt.keys()];
  const lines = [...new Set(addresses.map(address => Math.floor(address / 128)))].sort((a, b) => a - b);
  const left = 62, top = 16, byteWidth = 3.5, height = Math.max(10.5, Math.min(26, 260 / lines.length));
  const box = (address, bytes) => ({ x: left + address % 128 * byteWidth, width: bytes * byteWidth, height: height - 1.5,
                                     y: top + height * lines.indexOf(Math.floor(address / 128)), rx: 1.5 });

  const piece = isShared(access) ? 4 : 32, starts = Array.from({ length: 128 / piece }, (_, index) => index * piece);
  const inPiece = start => addresses.filter(address => address % 128 < start + piece && address % 128 + access.bytes > start);
  // A wide access goes in several passes, and so uses each bank several times without a conflict.
  const ideal = access.ideal_cost / access.requests;
  const conflicts = start => isShared(access) && access.worst_cost > Math.ceil(ideal) &&
    new Set(inPiece(start).map(address => Math.floor(address / 128))).size > Math.ceil(ideal);
  const isWasted = (line, start) => !isShared(access) && inPiece(start).some(address => Math.floor(address / 128) === line);

  const small = { "font-size": 8.5, "text-anchor": "middle" };
  const headings = starts.map((start, index) => svg("text",
    { ...small, class: "quiet", x: left + (start + piece / 2) * byteWidth, y: 10 }, isShared(access) ? index : `sector ${index}`));
  const rows = lines.map((line, row) => [
    svg("text", { ...small, class: "quiet", "text-anchor": "end", x: left - 5, y: top + height * (row + 0.5) + 2.5 },
        `+${(line - lines[0]) * 128} B`),
    starts.map(start => svg("rect", { ...box(128 * line + start, piece), stroke: "var(--card)",
                                      fill: isWasted(line, start) ? "#f0641e66" : "var(--page)" }))]);
  const marks = [...lanesAt].map(([address, lanes]) => {
    const where = box(address, access.bytes), label = lanes.length > 1 ? `×${lanes.length}` : lanes[0];
    return [svg("rect", { ...where, class: "lane", stroke: "var(--card)", "stroke-width": 0.5,
                          fill: conflicts(address % 128 - address % 4) ? "#d9480f" : "var(--accent)" },
                svg("title", {}, `lane ${lanes.join(", ")}`)),
      svg("text", { ...small, "font-size": lanes.length > 9 ? 6.5 : 8.5, x: where.x + where.width / 2, fill: "white",
                    y: where.y + where.height / 2 + 3, "pointer-events": "none" }, access.bytes < 4 ? "" : label)];
  });

  const meaning = isShared(access) ? "Each column is a bank, which serves one word at a time."
    : "Memory moves in whole sectors of 32 bytes.";
  return section("warp", `One warp's ${access.kind} at ${place(access)}`,
    `Its costliest request takes ${costOf(access, access.worst_cost)}. ${meaning}`,
    svg("svg", { viewBox: `0 0 512 ${top + height * lines.length}` }, headings, rows, marks),
    html("p", { class: "readout" }, legend([["var(--accent)", "a lane's bytes"],
      isShared(access) ? ["#d9480f", "in conflict with another"] : ["#f0641e66", "moved, but not used"]])));
}
