"""The debugger, through scripted sessions. Starting gdb is slow, so each session does much."""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from session import CUDA_GDB, EXACTLY, HERE, Session, Step, line, pattern
from workspace import CUWEFT, NVCC, SOURCE, printing


def at(word: str) -> str:
    """The source line as gdb shows it."""
    return f"{line(word)} ... // {word}"


def value(expression: str, text: str) -> Step:
    return (f"output {expression}", text, EXACTLY)


class Debugger(Session):
    program: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.mkdtemp()
        cls.addClassCleanup(shutil.rmtree, folder)
        cls.program = Path(folder) / "kernels"
        subprocess.run([NVCC, "-g", "-G", "kernels.cu", "-o", cls.program], cwd=HERE, check=True)

    def setUp(self) -> None:
        super().setUp()
        self.env["CUWEFT_THREADS"] = "2"

    def test_stepping_and_printing(self) -> None:
        self.converse(
            [CUDA_GDB, self.program],
            ("info cuda kernels", "No CUDA kernels."),
            ("cuda thread 1", "No CUDA kernel is running."),
            ("break reverse", f"kernels.cu, line {line('first')}."),
            ("run", "reverse<float> (in=0x", at("first")),
            ("cuda", "kernel 0, grid 1, block (0,0,0), thread (0,0,0), device 0, sm 0, warp 0, lane 0"),
            ("continue", "thread (32,0,0)"),
            ("delete",),
            (f"break {line('load')} if blockIdx.x == 2 && threadIdx.x == 37",),
            ("continue", "block (2,0,0), thread (37,0,0)"),
            value("threadIdx", "{x = 37, y = 0, z = 0}"),
            value("blockDim.x * gridDim.x", "256"),
            value("i", "165"),
            value("local", "{37, 20, 7}"),
            value("f", "{scale = 2, shift = {0, 1}}"),
            value("in[i]", "165"),
            value("*in@3", "{0, 1, 2}"),
            value("weights", "{10, 20, 30, 40}"),
            value("visits", "7"),
            ("set var in[154] = 1000",),
            (f"break {line('read')}",),
            ("next", at("barrier")),
            value("*mine", "165"),
            value("tile[38]", "166"),  # The whole warp has stepped.
            ("next", at("read")),
            value("threadIdx.x", "37"),
            value("tile[0]@2", "{128, 129}"),
            ("step", "mirror (at=37)", at("mirror")),
            ("backtrace", "#0 mirror (at=37)", f"#1 ... reverse<float> ... kernels.cu:{line('read')}"),
            ("delete",),
            (f"advance {line('branch')}", at("branch")),
            ("info locals", "t = 37", "i = 165", "v = 154"),
            ("set var v = 4",),
            ("next", at("odd")),
            ("info cuda warps block 2", "* ... 0xaaaaaaaa 0x55555555 0 (2,0,0) (32,0,0)"),
            ("step", "Affine::operator() (this=0x... value=4)", at("apply")),
            value("*this", "{scale = 2, shift = {0, 1}}"),
            ("finish", "Value returned is $1 = 9"),
            ("print f(1)", "Cannot call functions"),
            (f"until {line('store')}", at("store")),
            value("scratch", "{6, 6, 6, 6}"),
            ("next", at("end")),
            value("out[i]", "9"),
            ("next", "The thread in focus has ended"),
            (f"break {line('report')}",),
            ("continue", at("report")),
            value("out[165]", "9"),
            ("cuda thread", "not on a CUDA thread"),
            ("continue", "63 125 385", "cudaSuccess", "exited normally"))

    def test_focus_lists_and_settings(self) -> None:
        replies = self.converse(
            [CUWEFT, self.program],
            ("set cuda break_on_launch application",),
            ("set cuda launch_blocking on",),
            ("show cuda", "break_on_launch is application", "launch_blocking is on"),
            ("set cuda memcheck on", "break_on_launch and launch_blocking"),
            ("run", "Launch of CUDA kernel 0: reverse<float>(", "<<<(4,1,1),(64,1,1)>>>", at("first")),
            (f"tbreak {line('barrier')} if i == 35",),
            ("continue", at("barrier")),
            ("backtrace", "#0 reverse<float>"),
            ("info cuda devices", "* 0 ... sm_90 2 64 32 0x00000003"),
            ("info cuda sms", "* 0 0 0x000000000000000f 0 1 0x000000000000000f"),
            ("info cuda kernels", "* 0 0 1 0x00000003 (4,1,1) (64,1,1) reverse<float>("),
            ("info cuda blocks", "* 0 (0,0,0) 0 64 0 (1,0,0) 1 64", "(3,0,0)"),
            ("info cuda warps", "0 0 0xffffffff", "* 0 1 0xffffffff 0x00000000 0 (0,0,0) (32,0,0)",
             "(2,0,0)"),
            ("info cuda lanes", "0 active (32,0,0)", f"* 3 active (35,0,0) kernels.cu:{line('barrier')}"),
            ("info cuda threads",
             f"(0,0,0) (0,0,0) (0,0,0) (31,0,0) 32 at barrier kernels.cu:{line('barrier')}",
             f"(1,0,0) (0,0,0) (3,0,0) (63,0,0) 192 active kernels.cu:{line('first')}"),
            ("cuda thread 3", "block (0,0,0), thread (3,0,0)", at("barrier")),
            value("local[0]", "3"),
            ("cuda lane 9", "thread (9,0,0)"),
            ("cuda warp 1", "thread (41,0,0)"),
            ("cuda sm 1", "block (1,0,0), thread (41,0,0)", at("first")),
            ("cuda device 0 block (3,0) thread 63", at("first")),
            ("cuda block thread", "block (3,0,0), thread (63,0,0)"),
            ("cuda device sm warp lane", "device 0, sm 1, warp 3, lane 31"),
            ("next 2",),
            value("i", "255"),
            (f"advance {line('branch')}",),
            value("v", "192"),
            ("cuda block 0 thread 35", at("barrier")),  # Stepping elsewhere has not moved it.
            value("i", "35"),
            ("cuda block 4", "the grid has the size (4,1,1)"),
            ("cuda thread (1,x)", "A thread is (x,y,z)"),
            ("cuda grids", "Expected one of"),
            ("watch -l out[200]",),
            ("continue", "New value = 247", "block (3,0,0), thread (8,0,0)"),
            ("delete",),
            (f"break {line('launched')}",),
            ("continue", at("launched")),
            value("isDone", "true"),
            ("continue", "63 125 385"))
        self.assertNotIn("#1", replies[7])

    def test_faults(self) -> None:
        culprit = "in thread (5,0,0) of block (1,0,0)"
        self.converse(
            [CUDA_GDB, self.program],
            ("run 0", "SIGSEGV", at("wild"), "CUDA Exception: illegal address 0x", culprit),
            ("cuda thread 40", "thread (40,0,0)"),
            ("cuda thread 5", at("wild")),
            value("isCulprit", "true"),
            ("continue", "cudaErrorIllegalAddress"),
            ("run 1", "Assertion `!isCulprit` failed", "failed assertion", culprit, at("assertion")),
            ("cuda lane 6", "thread (6,0,0)"),
            ("continue", "cudaErrorAssert"),
            ("run 2", "CUDA Exception: trap", culprit, at("trap")),
            ("run 3", "misaligned address", culprit, at("misaligned")),
            ("run 4", "illegal address", culprit, at("free")),
            ("run 5", "CUDA Exception: deadlock", at("deadlock")),
            ("continue", "cudaErrorLaunchTimeout"),
            ("run 6", at("host"), "illegal address 0x7"),
            ("run peek", "SIGSEGV", at("peek")))

    def test_two_streams(self) -> None:
        self.converse(
            [CUDA_GDB, "--args", self.program, "streams"],
            ("tbreak awaitFlag",),
            (f'dprintf {line("release")},"flag is %d\\n",*flag',),
            ("run", at("arrive")),
            ("break release",),  # The driver has functions of that name too.
            ("continue", at("convert")),
            ("step",),  # Our headers' functions are passed over.
            ("step", "flag is 0", at("release")),
            value("half", "1.5"),
            ("info cuda kernels", "0 0 1 ... awaitFlag(", "* 1 0 2 ... release("),
            ("cuda kernel 0 lane 4", "kernel 0", "thread (4,0,0)", at("spin")),
            value("*flag", "0"),
            ("continue", "cudaSuccess"))

    def test_relocatable_code_from_source(self) -> None:
        self.converse(
            [CUWEFT, HERE / "kernels.cu", HERE / "library.cu", "-rdc=true"],
            (f"break library.cu:{line('base', 'library.cu')} if threadIdx.x == 2",),
            ("run", "factorial (n=1)", "// base"),
            ("backtrace", "#0 factorial (n=1)", "#1 ... factorial (n=2) ... library.cu", "#2 ... (n=3)",
             f"#3 ... reverse<float> ... kernels.cu:{line('even')}"),
            value("calls", "48"),
            ("delete",),
            ("up", "// recurse"),
            ("finish", "factorial (n=3)", "Value returned is $1 = 2"),
            ("up",),
            value("local", "{2, 30, 7}"),
            value("tile[61]", "61"))

    def test_machine_interface(self) -> None:
        [launch] = json.loads((SOURCE / "examples/launch.json").read_text())["configurations"]
        command = [CUDA_GDB.with_name(launch["miDebuggerPath"]), "--interpreter=mi", "-nx"]
        gdb = subprocess.Popen(command, env=self.env, text=True,
                               stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.addCleanup(gdb.communicate)
        self.addCleanup(gdb.kill)

        def ask(request: str, *expected: str, stops: bool = False) -> str:
            assert gdb.stdin and gdb.stdout
            print(f"1{request}", file=gdb.stdin, flush=True)
            reply, endings = "", ["1^", "*stopped"] if stops else ["1^"]
            while endings and "1^error" not in reply and (text := gdb.stdout.readline()):
                reply += text
                endings = [ending for ending in endings if not text.startswith(ending)]
            self.assertRegex(reply, pattern(expected))
            return reply

        for setup in launch["setupCommands"]:
            ask(setup["text"], "1^done")
        ask(f"-file-exec-and-symbols {self.program}", "1^done")
        ask(f'-break-insert -f -c "i == 70" {HERE}/kernels.cu:{line("barrier")}', f'line="{line("barrier")}"')
        ask("-exec-run", 'reason="breakpoint-hit"', f'line="{line("barrier")}"', stops=True)
        ask(f"-break-insert -f {HERE}/kernels.cu:{line('read')}", "1^done")
        ask("-exec-next", "*stopped", f'line="{line("read")}"', stops=True)
        ask("-stack-list-variables --all-values", '{name="i",value="70"}')
        self.assertNotIn('level="1"', ask("-stack-list-frames", 'func="reverse<float>"'))
        ask('-interpreter-exec console "cuda thread 33"', "*stopped", f'line="{line("barrier")}"', stops=True)
        ask('-var-create it * "tile[t]"', 'value="97"')
        ask("-exec-step", "*stopped", f'line="{line("read")}"', stops=True)
        ask("-data-evaluate-expression threadIdx.x", 'value="33"')
        ask("-break-delete", "1^done")
        ask("-exec-continue", 'reason="exited-normally"', stops=True)

    def test_tutorial(self) -> None:
        """Replays the sessions of docs/debugging.md."""
        page = (SOURCE / "docs/debugging.md").read_text()
        exchanges = re.findall(r"^\(gdb\) (.*)\n((?:(?!\(gdb\)|```).*\n)*)", page, re.MULTILINE)
        self.assertGreater(len(exchanges), 5)
        self.folder = SOURCE
        self.converse([CUWEFT, "examples/transpose_wrong.cu"],
                      *((command, *reply.splitlines()) for command, reply in exchanges))

    def test_what_cannot_be_debugged(self) -> None:
        self.write("plain.cu", printing("42"))
        self.assertEqual(self.attempt(NVCC, "-G", "-ptx", "plain.cu").stderr, "")
        self.output(NVCC, "-g", "plain.cu", "-o", "plain")
        self.converse([CUWEFT, "./plain"], ("run", "show has no debug information", "-g -G", "42"))
        self.assertIn("this program's kernels have no debug information", self.greeting)
        self.assertIn("-ex needs a value", self.error(CUWEFT, "debug", "./plain", "-ex"))
        self.env["CUWEFT_DEVICE"] = "gpu"
        self.assertIn("works on the CPU device alone", self.error(CUDA_GDB, "./plain"))
        self.env["PATH"] = str(self.folder)
        self.assertIn("gdb is not installed", self.error(CUDA_GDB, "./plain"))
