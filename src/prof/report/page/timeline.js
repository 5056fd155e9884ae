// What ran when, with a track for each stream and each thread.

const spanKinds = { kernel: ["#2468c4", "kernel"], transfer: ["#14804f", "copy or fill"], call: ["#6b7686", "API call"],
                    range: ["#8250c8", "NVTX range"], mark: ["#d9480f", "NVTX mark"] };

// Gives each event its row. Ranges that overlap go below one another.
function layOutTracks(trace, events) {
  const mostDepth = 12, mostRows = 200; // A browser draws nothing on a canvas that is too high.
  const byTrack = new Map();
  for (const event of events) byTrack.get(event.tid)?.push(event) ?? byTrack.set(event.tid, [event]);
  let rows = 1;
  const tracks = trace.traceEvents.filter(event => event.ph === "M").map(({ tid, args }) => {
    const ends = [], top = rows;
    for (const event of byTrack.get(tid)) {
      const free = event.cat === "range" ? ends.findIndex(end => end <= event.ts) : 0;
      const depth = Math.min(free < 0 ? ends.length : free, mostDepth);
      ends[depth] = Math.max(ends[depth] ?? 0, event.ts + event.dur);
      event.row = Math.min(top + depth, mostRows);
    }
    rows += Math.max(ends.length, 1);
    return { name: args.name, top };
  }).filter(({ top }) => top < mostRows);
  if (rows > mostRows) tracks.push({ name: "all others", top: mostRows });
  return { tracks, rows: Math.min(rows, mostRows + 1) };
}

function timeline(trace, wasCounted) {
  const events = trace.traceEvents.filter(event => event.ph !== "M");
  if (!events.length) return "";
  const { tracks, rows } = layOutTracks(trace, events), left = 150, rowHeight = 22, height = rows * rowHeight;
  const canvas = html("canvas", { style: `height: ${height}px` }), pen = canvas.getContext("2d");
  const readout = html("p", { class: "readout" });
  const whole = largest(events.map(event => event.ts + event.dur), 1);
  let from = 0, span = whole, width = 0;
  const xOf = us => left + (us - from) / span * (width - left);
  const timeAt = x => from + (x - left) / (width - left) * span;

  function write(text, x, row, room) {
    pen.save();
    pen.beginPath();
    pen.rect(x, row * rowHeight, room, rowHeight);
    pen.clip();
    pen.fillText(text, x, row * rowHeight + 15);
    pen.restore();
  }

  function draw() {
    from = Math.max(0, Math.min(from, whole - span));
    width = canvas.clientWidth;
    if (width <= left) return;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px system-ui, sans-serif";
    const rough = span * 110 / (width - left), decade = 10 ** Math.floor(Math.log10(rough));
    const step = decade * [1, 2, 5, 10].find(factor => factor * decade >= rough), first = Math.ceil(from / step) * step;
    for (let tick = 0; first + tick * step < from + span; ++tick) {
      pen.fillStyle = "#8884";
      pen.fillRect(xOf(first + tick * step), 4, 1, height);
      pen.fillStyle = getComputedStyle(readout).color;
      if (xOf(first + tick * step) < width - 60)
        write(tick ? `${first ? "+" : ""}${time(tick * step)}` : time(first), xOf(first + tick * step) + 4, 0, 100);
    }
    for (const { name, top } of tracks) write(name, 0, top, left - 8);
    for (const event of events) {
      const start = Math.max(xOf(event.ts), left), end = Math.min(xOf(event.ts + event.dur), width);
      if (end < start) continue;
      pen.fillStyle = spanKinds[event.cat][0];
      pen.fillRect(start, event.row * rowHeight + 2, Math.max(end - start - 0.5, 1), rowHeight - 3);
      pen.fillStyle = "white";
      if (end - start > 24) write(event.name, start + 4, event.row, end - start - 8);
    }
  }

  function zoom(factor, fixed = from + span / 2) {
    const next = Math.min(whole, Math.max(1, span * factor));
    from = fixed - (fixed - from) * next / span;
    span = next;
    draw();
  }
  // A plain wheel goes on scrolling the page.
  canvas.onwheel = wheel => {
    if (!wheel.ctrlKey && !wheel.metaKey) return;
    wheel.preventDefault();
    zoom(1.004 ** wheel.deltaY, timeAt(wheel.offsetX));
  };
  canvas.ondblclick = click => zoom(1 / 4, timeAt(click.offsetX));
  canvas.onpointermove = pointer => {
    if (pointer.buttons) { from -= pointer.movementX / (width - left) * span; draw(); }
    const row = Math.floor(pointer.offsetY / rowHeight), at = timeAt(pointer.offsetX), slack = 2 * span / width;
    const hit = events.find(event => event.row === row && event.ts - slack <= at && at <= event.ts + event.dur + slack);
    const size = hit?.args ? `, ${hit.args.bytes.toLocaleString("en")} bytes` : "";
    readout.textContent = hit ? `${hit.name}: ${time(hit.dur)} from ${time(hit.ts)}${size}` : "";
  };
  new ResizeObserver(draw).observe(canvas);

  const present = Object.entries(spanKinds).filter(([kind]) => events.some(event => event.cat === kind));
  const controls = [["Zoom in", 1 / 2], ["Zoom out", 2], ["All", Infinity]].map(([label, factor]) =>
    html("button", { onclick: () => zoom(factor) }, label));
  // On a GPU, starting CUDA may take most of the time.
  const work = events.filter(event => event.cat === "kernel" || event.cat === "transfer");
  if (work.length) controls.push(html("button", { onclick: () => {
    from = work[0].ts;
    span = largest(work.map(event => event.ts + event.dur - from), 1);
    draw();
  } }, "The device's work"));
  const slowed = wasCounted ? "Kernels ran on the CPU, slowed by counting. " : "";
  return section("timeline", "Timeline", `${slowed}Double-click or Ctrl-scroll to zoom, and drag to move.`,
    html("p", {}, controls, legend(present.map(([, entry]) => entry))), canvas, readout);
}
