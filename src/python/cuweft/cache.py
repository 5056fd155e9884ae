"""What has to be built for the installed clients is built once, and kept in cuweft's cache."""

from __future__ import annotations

import fcntl
import hashlib
import os
import shutil
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import toolkit

Command = Sequence["str | Path"]


def root() -> Path:
    shared = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    folder = Path(os.environ.get("CUWEFT_CACHE") or Path(shared, "cuweft"), "python").absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise toolkit.UnsupportedError(f"cannot make {folder} ({error.strerror}): set CUWEFT_CACHE") from None
    status = folder.stat()
    if status.st_uid != os.geteuid() or status.st_mode & 0o022:
        raise toolkit.UnsupportedError(f"others can write {folder}, so its code is not loaded: set CUWEFT_CACHE")
    return folder


def folder_for(name: str, inputs: Iterable[Path]) -> Path:
    """Its name changes with those files, with this package's place, and with Python's version."""
    stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in inputs]
    identity = repr((str(toolkit.ROOT), sysconfig.get_config_var("SOABI"), stamps))
    return root() / f"{name}-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"


def built(name: str, inputs: Iterable[Path], build: Callable[[Path], None], notice: str = "") -> Path:
    """The folder that `build` has filled, now or earlier. Of several processes, one builds and the rest wait."""
    folder = folder_for(name, inputs)
    if folder.exists():
        return folder
    with open(folder.with_name(f"{name}.lock"), "w") as lock, tempfile.TemporaryDirectory(dir=root()) as scratch:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            start, fresh = time.monotonic(), Path(scratch, "fresh")
            if notice:
                toolkit.say(f"building {notice}; this happens once")
            fresh.mkdir()
            build(fresh)
            fresh.rename(folder)
            if notice:
                toolkit.say(f"built in {time.monotonic() - start:.0f} s")
    return folder


def run(command: Command, folder: Path | None = None) -> str:
    """Runs a step of a build, and returns what it prints."""
    if not shutil.which(command[0]):
        raise toolkit.UnsupportedError(f"this needs {command[0]}, which is missing: install g++")
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise toolkit.UnsupportedError(f"{command[0]} failed:\n{(done.stdout + done.stderr)[-4000:]}")
    return done.stdout


def run_all(commands: Iterable[Command], folder: Path) -> None:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(lambda command: run(command, folder), commands))


def compiler() -> str:
    return os.environ.get("CXX") or "g++"


# Ours, whatever else is installed. The last is for CCCL.
TOOLKIT_HEADERS = [f"-I{toolkit.INCLUDE}", f"-I{toolkit.INCLUDE / 'cccl'}"]
TOOLKIT_LIBRARIES = [f"-L{toolkit.LIBRARIES}", "-Xlinker", f"-rpath={toolkit.LIBRARIES}"]
