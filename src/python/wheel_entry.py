"""A wheel installs this as the module `cuweft`. It stands for the package inside the toolkit."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

package = Path(__file__).with_name("cuweft_toolkit") / "lib/cuweft/lib64/cuweft/python/cuweft/__init__.py"
spec = spec_from_file_location(__name__, package)
assert spec and spec.loader
sys.modules[__name__] = module_from_spec(spec)
spec.loader.exec_module(sys.modules[__name__])
