"""The folders of src depend on each other as the table in docs/architecture.md says, and in one direction."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = {folder.name for folder in (ROOT / "src").iterdir() if folder.is_dir()}
USED_BY_ALL = {"abi", "platform", "support"}


def documented() -> dict[str, set[str]]:
    page = (ROOT / "docs/architecture.md").read_text()
    table = page[page.index("| Folder of `src`"):].split("\n\n")[0]
    rows = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", table, re.M)
    return {folder: set(re.findall(r"`(\w+)`", uses)) for folder, uses in rows}


def included_by(folder: str) -> set[str]:
    texts = (file.read_bytes() for file in (ROOT / "src" / folder).rglob("*") if file.is_file())
    named = {name.decode() for text in texts for name in re.findall(rb'#include "(\w+)/', text)}
    return (named & FOLDERS) - {folder}


class Layers(unittest.TestCase):
    def test_table_says_what_each_folder_includes(self) -> None:
        self.assertEqual(documented(), {folder: included_by(folder) - USED_BY_ALL for folder in FOLDERS})

    def test_folder_includes_only_those_above_it(self) -> None:
        order = list(documented())
        for row, folder in enumerate(order):
            self.assertLessEqual(included_by(folder), set(order[:row]), folder)


if __name__ == "__main__":
    unittest.main()
