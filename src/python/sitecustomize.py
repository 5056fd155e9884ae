"""Python runs this as it starts, because `cuweft run` and `cuweft env` put this folder on PYTHONPATH."""

import sys

if sys.version_info >= (3, 9):  # noqa: UP036 - any Python in the shell gets here.
    import cuweft

    cuweft.start_interpreter()
