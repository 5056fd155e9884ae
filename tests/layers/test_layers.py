"""The folders of src depend on each other as the table in docs/architecture.md says, and in one direction.

So do the subfolders of each, at any depth. Only `platform` uses what is peculiar to Linux.
"""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = {folder.name for folder in (ROOT / "src").iterdir() if folder.is_dir()}
USED_BY_ALL = {"abi", "platform", "support"}
LINUX = re.compile(
    r'"/(proc|sys)/|\b(memfd_create|__clone|prctl|getauxval|madvise|mincore|sched_[gs]etaffinity|pthread_setname_np'
    r"|gettid|syscall)\(|\b(ucontext_t|cpu_set_t)\b|<linux/"
)
SOURCES = {
    file.relative_to(ROOT / "src"): file.read_text()
    for file in (ROOT / "src").rglob("*")
    if file.suffix in {".h", ".cpp", ".cu", ".def", ".inc"}
}


def documented() -> dict[str, set[str]]:
    page = (ROOT / "docs/architecture.md").read_text()
    table = page[page.index("| Folder of `src`"):].split("\n\n")[0]
    rows = re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", table, re.M)
    return {folder: set(re.findall(r"`(\w+)`", uses)) for folder, uses in rows}


def uses_within(folder: Path) -> dict[str, set[str]]:
    """What each child of the folder includes of the others. A header and its source are one child."""

    def child(file: Path) -> str:
        name, *below = file.relative_to(folder).parts
        return name + "/" if below else Path(name).stem

    uses: dict[str, set[str]] = {}
    for file, text in SOURCES.items():
        if file.is_relative_to(folder):
            included = {Path(name) for name in re.findall(r'#include "(.*?)"', text)} & SOURCES.keys()
            others = {child(name) for name in included if name.is_relative_to(folder)} - {child(file)}
            uses.setdefault(child(file), set()).update(others)
    return uses


def included_by(folder: str) -> set[str]:
    return {name.rstrip("/") for name in uses_within(Path()).get(folder + "/", ())}


class Layers(unittest.TestCase):
    def test_table_says_what_each_folder_includes(self) -> None:
        self.assertEqual(documented(), {folder: included_by(folder) - USED_BY_ALL for folder in FOLDERS})

    def test_folder_includes_only_those_above_it(self) -> None:
        order = list(documented())
        for row, folder in enumerate(order):
            self.assertLessEqual(included_by(folder), set(order[:row]), folder)

    def test_no_folder_is_in_a_cycle_at_any_depth(self) -> None:
        for folder in {parent for file in SOURCES for parent in file.parents}:
            uses = uses_within(folder)
            for start in (name for name in uses if name.endswith("/")):
                paths = [[start]]
                for path in paths:
                    with self.subTest(folder=str(folder)):
                        self.assertNotIn(start, uses[path[-1]], " uses ".join([*path, start]))
                    paths += [[*path, name] for name in uses[path[-1]] - {known[-1] for known in paths}]

    def test_only_platform_uses_what_is_peculiar_to_linux(self) -> None:
        found = {str(file): use[0] for file, text in SOURCES.items() if (use := LINUX.search(text))}
        self.assertEqual({file: use for file, use in found.items() if not file.startswith("platform/")}, {})


if __name__ == "__main__":
    unittest.main()
