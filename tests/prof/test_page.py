"""The profiler's page, in headless Chromium."""

import html
import json
import re
import shutil
from typing import Any

from workspace import CUWEFT, Workspace

MARKUP = "<img src=x onerror=alert(1)>"
PROGRAM = """#include <nvtx3/nvToolsExt.h>
struct img;
template <class> __global__ void column(float *out) {
  __shared__ float tile[32][32];
  tile[threadIdx.x][0] = 1;  // </script><!-- MARKUP
  __syncthreads();
  out[threadIdx.x] = tile[0][threadIdx.x];
}
__global__ void spread(float *out) { out[8 * threadIdx.x] *= 2; }
int main() {
  float *out;
  cudaMalloc(&out, 1024);
  nvtxRangePushA("</script>MARKUP");
  column<img><<<1, 32>>>(out);
  spread<<<1, 32>>>(out);
  cudaDeviceSynchronize();
  nvtxRangePop();
}
""".replace("MARKUP", MARKUP)

# Uses the page as a reader does, and leaves what it saw in the page's place.
READER = """<script>{
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(node => node.textContent);
const press = label => all("button").find(button => button.textContent.startsWith(label))?.click();
const look = () => ({ headings: texts("h1, h2"), tiles: texts(".tile"), code: texts(".code"),
  advice: texts(".advice"),
  rows: new Set(all(".lane").map(lane => lane.getAttribute("y"))).size, lanes: all(".lane").length,
  dots: all("#roofline circle").length, times: texts("#times td"), images: all("img").length });
const seen = {};
for (const label of ["column", "global store", "spread"]) { press(label); seen[label] = look(); }

const canvas = document.querySelector("canvas");
const { left, top, width, height } = canvas.getBoundingClientRect();
press("All");
const whole = canvas.toDataURL(), hovered = new Set();
for (let y = 11; y < height; y += 22)
  for (let x = 150; x < width; ++x) {
    canvas.dispatchEvent(new PointerEvent("pointermove", { clientX: left + x, clientY: top + y }));
    hovered.add(texts("#timeline .readout")[0].split(": ")[0]);
  }
seen.hovered = [...hovered];
seen.zooms = ["Zoom in", "All", "The device"].map(label => (press(label), canvas.toDataURL() === whole));
seen.images = all("img").length;
document.body.replaceChildren(document.createElement("output"));
document.body.firstChild.textContent = JSON.stringify(seen);
}</script>"""


class Page(Workspace):
    def browse(self, *options: str) -> Any:
        self.write(f"{MARKUP}.cu", PROGRAM)
        self.output(CUWEFT, "prof", "--html", "p.html", *options, f"{MARKUP}.cu")
        self.write("read.html", self.read("p.html") + READER)
        done = self.attempt(shutil.which("chromium") or "chromium-browser", "--headless", "--no-sandbox",
                            "--disable-gpu", "--disable-background-networking", "--disable-component-update",
                            "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={self.folder}/browser",
                            "--window-size=1280,900", "--enable-logging=stderr", "--dump-dom",
                            (self.folder / "read.html").as_uri())
        self.assertNotIn(":CONSOLE", done.stderr)
        result = re.search("<output>(.*)</output>", done.stdout)
        assert result, done.stderr
        seen = json.loads(html.unescape(result[1]))
        self.assertEqual(seen["images"], 0)
        self.assertLessEqual({f"</script>{MARKUP}", "column<img>"}, set(seen["hovered"]))
        self.assertEqual(seen["zooms"], [False, True, False])
        self.assertIn(f"</script>{MARKUP}", seen["spread"]["times"])
        return seen

    def test_with_counters(self) -> None:
        seen = self.browse()
        column, store, spread = seen["column"], seen["global store"], seen["spread"]
        self.assertEqual([view["images"] for view in (column, store, spread)], [0, 0, 0])
        self.assertIn("column<img><<<1, 32>>>", column["headings"])
        self.assertIn(f"One warp's shared store at {MARKUP}.cu:5", column["headings"])
        self.assertIn(f"  tile[threadIdx.x][0] = 1;  // </script><!-- {MARKUP}", column["code"])
        self.assertRegex(column["advice"][0], "32 wavefronts a request where 1 would do")
        self.assertEqual(column["tiles"][:2], ["100 %coalescing", "6 %bank efficiency"])
        self.assertEqual(spread["tiles"][0], "13 %coalescing")
        self.assertEqual([(view["lanes"], view["rows"]) for view in (column, store, spread)],
                         [(32, 32), (32, 1), (32, 8)])
        self.assertEqual(spread["dots"], 1)

    def test_with_times_alone(self) -> None:
        self.assertEqual(self.browse("--no-counters")["spread"]["headings"],
                         [f'Profile of "{MARKUP}.cu"', "Timeline", "Measured times"])
