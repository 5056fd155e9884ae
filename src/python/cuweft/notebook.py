"""What `%load_ext cuweft` gives Jupyter and IPython: the %%cuda cell magic, and the CPU device for Python."""

import codecs
import contextlib
import hashlib
import html
import os
import selectors
import shlex
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display

from . import CLIENTS, install, toolkit

MODES = ("run", "check", "prof")
PROFILER_OPTIONS = ("--no-counters", "--metrics", "--timeline", "--paused")


def relay(process: subprocess.Popen[bytes], folder: Path) -> None:
    """Shows a program's output as it comes, without the name of the cell's folder."""
    with selectors.DefaultSelector() as pipes:
        for pipe, shown in ((process.stdout, sys.stdout), (process.stderr, sys.stderr)):
            assert pipe
            decoder = codecs.getincrementaldecoder("utf-8")("replace")
            pipes.register(pipe, selectors.EVENT_READ, (shown, decoder))
        while pipes.get_map():
            for key, _ in pipes.select():
                shown, decoder = key.data
                chunk = os.read(key.fd, 1 << 16)
                shown.write(decoder.decode(chunk, final=not chunk).replace(f"{folder}/", ""))
                shown.flush()
                if not chunk:
                    pipes.unregister(key.fileobj)


def execute(command: list[str], folder: Path) -> int:
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True
    ) as process:
        try:
            relay(process, folder)
            return process.wait()
        except BaseException:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            raise


def show_page(page: Path) -> None:
    text = html.escape(page.read_text(encoding="utf-8"))
    style = "width: 100%; height: 900px; border: 0"
    frame = f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{text}"></iframe>'
    display({"text/html": frame, "text/plain": "(A notebook shows the profile's page here.)"}, raw=True)


class CudaMagic:
    def __init__(self) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="cuweft-cells-")

    def cuda(self, line: str, cell: str) -> None:
        """Builds the cell as a CUDA program, and runs it.

        %%cuda [run | check | prof] [OPTION...] [NVCC FLAG...] [-- PROGRAM ARGUMENT...]

        check looks for memory errors and races, and takes the options of `cuweft check`.
        prof shows the profile, and takes --no-counters, --metrics, --timeline and --paused.
        """
        try:
            words = shlex.split(line)
        except ValueError as error:
            raise UsageError(f"%%cuda cannot read its arguments: {error}") from None
        mode = words.pop(0) if words and words[0] in MODES else "run"

        # A cell that has not changed keeps its path, and so is not built again.
        text = cell.encode(errors="replace")
        folder = Path(self.scratch.name, hashlib.sha256(text).hexdigest()[:16]).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        source, page = folder / "cell.cu", folder / "profile.html"
        source.write_bytes(b"\n" + text)  # The magic is the cell's first line.
        page.unlink(missing_ok=True)

        options = ["--html", str(page)] if mode == "prof" else []
        while mode == "prof" and words and words[0] in PROFILER_OPTIONS:
            options.append(words.pop(0))
        status = execute([str(toolkit.CUWEFT), mode, *options, str(source), "-I.", *words], folder)
        if page.exists():
            show_page(page)
        if status:
            ending = f"status {status}" if status > 0 else signal.strsignal(-status)
            raise UsageError(f"cuweft {mode} ended with {ending}")


def load(shell: InteractiveShell) -> None:
    early = [name for name in CLIENTS if name in sys.modules and not toolkit.uses_cpu()]
    toolkit.enter_environment()
    install()
    if early and toolkit.uses_cpu():
        toolkit.say(f"{early[0]} was imported before cuweft, so it sees no device: restart, and load cuweft first")
    shell.register_magic_function(CudaMagic().cuda, "cell", "cuda")
