"""Loads cuweft's extension. `cuweft debug` gives this file to gdb; `source` does the same."""

import os
import sys

import gdb

OLDEST_GDB = 13

if int(gdb.VERSION.split(".")[0]) < OLDEST_GDB:
    gdb.write(f"cuweft: debugging kernels needs gdb {OLDEST_GDB} or later, and this is {gdb.VERSION}\n",
              gdb.STDERR)
elif "cuweft_gdb" not in sys.modules:
    sys.dont_write_bytecode = True
    sys.path.insert(0, os.path.dirname(os.path.abspath(os.path.expanduser(__file__))))
    import cuweft_gdb

    cuweft_gdb.install()
