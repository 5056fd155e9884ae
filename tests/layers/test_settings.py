"""The sources read their settings from one table, and the manual lists that table."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TABLE = ROOT / "src/support/settings.h"


class Settings(unittest.TestCase):
    def test_manual_lists_the_public_settings(self) -> None:
        public = TABLE.read_text().split("// Private")[0]
        self.assertCountEqual(
            re.findall(r"^\| `([A-Z_]+)` \|", (ROOT / "docs/reference.md").read_text(), re.M),
            re.findall(r'\{"(\w+)"\}', public),
        )

    def test_no_source_reads_a_setting_past_the_table(self) -> None:
        reads = re.compile(rb'(?:getenv|environment\w+)\("(?:CUWEFT|CUDA|NVCC)_')
        self.assertEqual(
            [file for file in (ROOT / "src").rglob("*.*") if reads.search(file.read_bytes())], []
        )


if __name__ == "__main__":
    unittest.main()
