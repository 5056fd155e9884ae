"""How the scripts get what is missing, with stand-ins for the package managers."""

import shutil

from workspace import SOURCE, Workspace

TOOLS = ["awk", "bash", "cut", "dirname", "env", "rm", "xargs"]
LOGGING = '#!/bin/sh\necho "${0##*/} $*" >>"$LOG"\n'


class Packages(Workspace):
    def setUp(self) -> None:
        super().setUp()
        self.write("log", "")
        self.stand_in("apt-get", LOGGING)
        self.stand_in("sudo", '#!/bin/sh\nexec "$@"\n')
        for tool in TOOLS:
            (self.folder / "bin" / tool).symlink_to(shutil.which(tool) or tool)
        self.env |= {"PATH": str(self.folder / "bin"), "LOG": str(self.folder / "log"),
                     "CUWEFT_BUILD": str(self.folder / "build")}

    def stand_in(self, name: str, script: str) -> None:
        self.write(f"bin/{name}", script)
        (self.folder / "bin" / name).chmod(0o755)

    def machine(self, missing: str, not_in_apt: str = "none") -> None:
        self.stand_in("dpkg-query", f'#!/bin/sh\ncase $4 in {missing}) exit 1;; esac\necho installed\n')
        self.stand_in("apt-cache", f'#!/bin/sh\ncase $2 in {not_in_apt}) exit;; esac\necho "Candidate: 1"\n')

    INSTALL = ("bash", "-c", 'source "$0"; install_packages use build', SOURCE / "scripts/common.sh")

    def test_nothing_is_run_when_nothing_is_missing(self) -> None:
        self.machine(missing="libgtest-dev|shellcheck")
        self.assertEqual(self.output(*self.INSTALL), "")
        self.assertEqual(self.read("log"), "")

    def test_only_what_is_missing_is_installed(self) -> None:
        self.machine(missing="cmake|lld-22")
        self.assertEqual(self.output(*self.INSTALL), "")
        self.assertRegex(self.read("log"), r"^apt-get -q update\napt-get .*-recommends lld-22 cmake\n$")

    def test_llvm_comes_from_conda_forge_where_apt_has_none(self) -> None:
        self.machine(missing="cmake|*-22*", not_in_apt="*-22*")
        self.assertRegex(self.error(*self.INSTALL), r"(?s)apt has no LLVM 22.*llvm\.sh 22.*micromamba")
        self.stand_in("micromamba", LOGGING)
        self.output(*self.INSTALL)
        self.assertRegex(self.read("log"), r"micromamba create .*/build/llvm .*conda-forge clangxx=22 .*\n"
                                           r"apt-get .*-recommends cmake\n$")
