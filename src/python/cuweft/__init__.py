"""Makes Python's GPU packages use cuweft's CPU device. See docs/python.md.

Every Python in cuweft's environment imports this module, so it does nothing until a client is imported.
"""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

from . import imports

# The module whose import brings a client in, and our module for that client.
CLIENTS = {
    "cuda": "bindings",
    "cupy": "cupy",
    "cupy_backends": "cupy",
    "jax": "refused",
    "numba.cuda": "numba",
    "numba_cuda_mlir": "numba",
    "pycuda": "pycuda",
    "tensorflow": "refused",
    "torch": "torch",
    "triton": "triton",
    "warp": "refused",
}


def adapt_client(name: str) -> None:
    from . import toolkit

    if toolkit.uses_cpu():
        toolkit.open_libraries()
        import_module(f".{CLIENTS[name]}", __name__)


def install() -> None:
    imports.watch(CLIENTS, adapt_client)


def start_interpreter() -> None:
    install()
    # Ours has hidden any other sitecustomize, such as Debian's.
    others = [folder for folder in sys.path if not os.path.isfile(os.path.join(folder, "cuweft", "imports.py"))]
    spec = PathFinder.find_spec("sitecustomize", others)
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


def load_ipython_extension(shell: object) -> None:
    """What `%load_ext cuweft` calls."""
    import_module(".notebook", __name__).load(shell)


def main() -> None:
    """The command that pip makes."""
    import signal

    # Python ignores these, and the user's program would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(os.path.abspath(os.path.join(__file__, "../../../../../bin/cuweft")), ["cuweft", *sys.argv[1:]])
