// Making elements, and writing numbers.

// Children that are strings become text nodes, so nothing from a program is ever read as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes))
    if (name === "onclick") node.onclick = value; else node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const section = (id, title, note, ...children) =>
  html("section", { id }, html("h2", {}, title), html("p", {}, note), children);
const folded = (id, title, note, ...children) =>
  html("details", { id }, html("summary", {}, title), html("p", {}, note), children);
const choice = (id, label, isChosen, onclick) => html("button", { id, "aria-pressed": isChosen, onclick }, label);
const legend = entries => entries.map(([colour, meaning]) =>
  [html("span", { class: "key", style: `background: ${colour}` }), meaning]);

// Columns whose headings start with # hold numbers.
function table(headings, rows) {
  const cell = tag => (content, column) =>
    html(tag, { class: headings[column].startsWith("#") ? "number" : "" }, content);
  return html("table", {}, html("tr", {}, headings.map(heading => heading.replace("#", "")).map(cell("th"))),
    rows.map(row => html("tr", {}, row.map(cell("td")))));
}

const short = value => Number(value.toPrecision(3)).toLocaleString("en");
const time = us => us >= 1e6 ? `${short(us / 1e6)} s` : us >= 1e3 ? `${short(us / 1e3)} ms` : `${short(us)} µs`;
const counted = (count, noun) => `${short(count)} ${noun}${count === 1 ? "" : "s"}`;
const largest = (values, least) => values.reduce((most, value) => Math.max(most, value), least);
const baseName = path => path.split("/").pop();
const place = ({ file, line }) => file ? `${baseName(file)}:${line}` : `PTX line ${line}`;
const sameLine = a => b => a.file === b.file && a.line === b.line;
