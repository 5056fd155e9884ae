"""A test case with an empty folder and a private cache, in which commands are run."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent.parent
BUILD = Path(os.environ.get("CUWEFT_BUILD", SOURCE / "build")).resolve()
CUWEFT = BUILD / "bin/cuweft"
NVCC = BUILD / "bin/nvcc"


def printing(expression: str, before: str = "") -> str:
    """A program whose kernel prints that integer."""
    return f"""#include <cstdio>
{before}
__global__ void show() {{ printf("%d\\n", int({expression})); }}
int main() {{ show<<<1, 1>>>(); return cudaDeviceSynchronize(); }}
"""


class Workspace(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("NVCC_")}
        self.env |= {"CUWEFT_CACHE": str(self.folder / "cache"), "CUWEFT_DEVICE": "cpu"}

    def write(self, name: str, text: str | bytes) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)

    def read(self, name: str) -> str:
        return (self.folder / name).read_text()

    def attempt(self, *command: str | Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, cwd=self.folder, env=self.env, input=stdin, timeout=600,
                              capture_output=True, text=True, errors="replace")

    def output(self, *command: str | Path) -> str:
        """The stdout of a command that must succeed."""
        done = self.attempt(*command)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def error(self, *command: str | Path) -> str:
        """The stderr of a command that must fail."""
        done = self.attempt(*command)
        self.assertEqual(done.returncode, 1, done.stdout + done.stderr)
        return done.stderr

    def build_and_run(self, *arguments: str) -> str:
        self.output(NVCC, *arguments, "-o", "program")
        return self.output("./program")
