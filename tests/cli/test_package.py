"""The .deb and the GitHub Action's steps. scripts/test-install does the same with a real installation."""

import os
import re
import shutil
import zipfile

from workspace import BUILD, CUWEFT, SOURCE, Workspace, printing

NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]


class Package(Workspace):
    def test_its_files_serve_a_user_who_is_not_root(self) -> None:
        self.env["CUWEFT_BUILD"] = str(BUILD)
        if (BUILD / "llvm").exists() or not shutil.which("dpkg-deb"):
            self.assertRegex(self.error(SOURCE / "scripts/package"), "needs dpkg|cannot depend")
            return
        package = self.output(SOURCE / "scripts/package", "new folder").strip()
        depends = self.output("dpkg-deb", "--field", package, "Depends")
        self.assertRegex(depends, r"clang-22, .*g\+\+, .*libc6")
        self.output("dpkg-deb", "--extract", package, "root")
        root = self.folder / "root"
        self.assertEqual(os.listdir(root / "usr/bin"), ["cuweft"])
        self.assertTrue((root / "usr/lib/python3/dist-packages/cuweft/notebook.py").exists())
        strays = [path for path in root.rglob("*")
                  if not (path.exists() and path.resolve().is_relative_to(root))]
        self.assertEqual(strays, [])

        self.folder.chmod(0o777)
        shutil.copy(SOURCE / "scripts/try-installed", self.folder)
        user = NOBODY if os.geteuid() == 0 else []
        printed = self.output(*user, "env", "-i", "PATH=/usr/bin:/bin", f"HOME={self.folder}",
                              "CUWEFT_DEVICE=cpu", "./try-installed", "root/usr", "vector_add")
        self.assertRegex(printed, r"works for user [1-9]\d*\n$")


class Action(Workspace):
    SCRIPT = SOURCE / "scripts/action"

    def setUp(self) -> None:
        super().setUp()
        self.env |= {f"GITHUB_{name}": str(self.folder / name) for name in ("OUTPUT", "ENV", "PATH")}
        self.env |= {"RUNNER_TOOL_CACHE": str(self.folder / "tools"), "ACTION_REPOSITORY": "owner/cuweft"}
        self.env["GITHUB_SERVER_URL"] = self.folder.as_uri()

    def release(self) -> None:
        """The real wheel takes minutes to build. This one's command leads to the toolkit under test."""
        version = self.output(CUWEFT, "--version").split()[-1]
        name, tag = f"cuweft-{version}", f"py3-none-manylinux_2_28_{os.uname().machine}"
        folder = self.folder / f"owner/cuweft/releases/download/v{version}"
        folder.mkdir(parents=True)
        with zipfile.ZipFile(folder / f"{name}-{tag}.whl", "w") as wheel:
            wheel.writestr("entry.py", f"import os, sys\ndef main(): os.execv({str(CUWEFT)!r}, sys.argv)")
            wheel.writestr(f"{name}.dist-info/entry_points.txt", "[console_scripts]\ncuweft = entry:main")
            wheel.writestr(f"{name}.dist-info/METADATA", f"Metadata-Version: 2.1\nName: cuweft\nVersion: {version}")
            wheel.writestr(f"{name}.dist-info/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}")
            wheel.writestr(f"{name}.dist-info/RECORD", "")

    def settings(self, name: str) -> dict[str, str]:
        return dict(line.split("=", 1) for line in self.read(name).splitlines())

    def test_no_expression_is_part_of_a_command(self) -> None:
        commands = re.findall(r"^ +run: (.*)$", (SOURCE / "action.yml").read_text(), re.MULTILINE)
        self.assertEqual(commands, [f"""'"$GITHUB_ACTION_PATH/scripts/action" {step}'"""
                                    for step in ("install", "check")])

    def test_steps(self) -> None:
        self.assertIn("use the action at the tag of a release", self.error(self.SCRIPT, "install"))
        self.release()
        self.assertRegex(self.output(self.SCRIPT, "install"), "ok +trial program")
        self.assertEqual(self.settings("OUTPUT"), {"toolkit": str(BUILD)})
        self.assertEqual(self.settings("ENV")["CUDACXX"], self.read("PATH").splitlines()[0] + "/nvcc")
        self.assertNotIn("PATH", self.settings("ENV"))

        self.write("deep/er/$(touch made) a.cu", printing("sizeof TEXT"))
        self.write("-leaks.cu", "int main() { void *lost; cudaMalloc(&lost, 8); }")
        self.env |= {"INPUT_CHECK": "-l*.cu\n\n**/*a.cu\n", "INPUT_FLAGS": """'-DTEXT="`touch made`"'"""}
        done = self.attempt(self.SCRIPT, "check")
        self.assertEqual((done.returncode, done.stdout), (1, "13\n"), done.stderr)
        self.assertTrue(done.stderr.endswith("these did not pass: ./-leaks.cu\n"), done.stderr)
        self.env["INPUT_CHECK"] = "$(touch made).cu"
        self.assertIn("no file matches '$(touch made).cu'", self.error(self.SCRIPT, "check"))
        self.assertFalse((self.folder / "made").exists())
