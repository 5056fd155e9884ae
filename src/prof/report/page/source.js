// A kernel's lines, shaded by their cost.

const keywords = "auto|bool|break|case|char|class|const|constexpr|continue|do|double|else|extern|float|for|if|int|" +
  "long|return|short|static|struct|switch|template|typename|unsigned|void|volatile|while|__[a-z]+__";
const tokens = new RegExp(`(//.*|"(?:[^"\\\\]|\\\\.)*"|\\b(?:${keywords}|\\d[\\w.]*)\\b)`);

function highlighted(text) {
  const kindOf = token => token.startsWith("//") ? "comment" : /^["\d]/.test(token) ? "literal" : "keyword";
  return text.split(tokens).map((part, index) => index % 2 ? html("span", { class: kindOf(part) }, part) : part);
}

// Those that ran, and short gaps between them. Each file's lie together, and the costliest file's first.
function linesToShow(sources, kernel) {
  const files = new Map();
  for (const { file, busy_us } of kernel.lines) files.set(file, (files.get(file) ?? 0) + busy_us);
  return [...files.keys()].sort((a, b) => files.get(b) - files.get(a)).flatMap(file => {
    const ran = kernel.lines.filter(line => line.file === file);
    const isNear = ({ line }) => ran.some(each => Math.abs(each.line - line) <= 2) &&
      ran.some(each => each.line <= line) && ran.some(each => each.line >= line);
    const texts = sources.filter(text => text.file === file && isNear(text));
    const matters = line => file || [...kernel.accesses, ...kernel.advice].some(sameLine(line));
    return [...texts, ...ran.filter(line => !texts.some(sameLine(line)) && matters(line))].sort((a, b) => a.line - b.line);
  });
}

function source(sources, kernel, chosen, choose) {
  const most = largest(kernel.lines.map(line => line.busy_us), 1e-9), lines = linesToShow(sources, kernel);
  const below = content => html("tr", {}, html("td", {}), html("td", { colspan: 2 }, content));
  const rows = lines.map((line, index) => {
    const us = kernel.lines.find(sameLine(line))?.busy_us ?? 0, before = lines[index - 1];
    const heading = before?.file !== line.file ? html("th", { colspan: 3, title: line.file }, baseName(line.file) || "PTX")
      : before.line + 1 < line.line ? html("td", { class: "number" }, "⋮") : "";
    const buttons = kernel.accesses.filter(sameLine(line)).map(access =>
      choice(`access-${kernel.accesses.indexOf(access)}`, `${access.kind}: ${costOf(access, access.cost / access.requests)}`,
             access === chosen, () => choose(kernel, access)));
    const advice = kernel.advice.filter(each => each.line && sameLine(line)(each)).map(({ text }) =>
      html("div", { class: "advice" }, text));
    return [heading && html("tr", {}, heading),
      html("tr", { style: `background: rgb(240 100 30 / ${0.3 * us / most})` },
        html("td", { class: "number" }, line.line), html("td", { class: "code" }, highlighted(line.text ?? "")),
        html("td", { class: "number" }, us > most / 200 ? time(us / kernel.launches) : "")),
      buttons.length + advice.length ? below([buttons, advice]) : ""];
  });
  const note = lines.some(line => "text" in line) ? "Shaded by estimated time. Each access shows its mean cost: choose one to see it."
    : "Build with -lineinfo, and keep the source in place, to see it here.";
  return section("source", "Source", note, html("table", { class: "source" }, rows));
}
