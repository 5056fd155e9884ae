"""Python's GPU packages, run as users run them. The outputs in scripts/ were recorded on an H100."""

import json
import re
import unittest
from pathlib import Path

from workspace import BUILD, CUWEFT, SOURCE, Workspace

HERE = Path(__file__).resolve().parent
EXAMPLES = SOURCE / "examples/python"


class WithClients(Workspace):
    CLIENTS = BUILD / "clients"

    def setUp(self):
        super().setUp()
        # What is built for a client takes a while, so the tests share it.
        shared = self.CLIENTS / "cache"
        self.env |= {"CUWEFT_CACHE": str(shared), "TORCH_EXTENSIONS_DIR": str(shared / "extensions")}
        self.env |= {name: str(self.folder / name) for name in ("TRITON_HOME", "TORCHINDUCTOR_CACHE_DIR")}
        self.env |= {"PATH": f"{self.CLIENTS}/bin:{self.env['PATH']}", "PYTHONDONTWRITEBYTECODE": "1"}

    def expect_output(self, script):
        with self.subTest(script=script.name):
            self.assertEqual(self.output(CUWEFT, "run", script), script.with_suffix(".out").read_text())

    def findings(self, script, *arguments):
        done = self.attempt(CUWEFT, "check", "--json", "report.json", script, "--", *arguments)
        found = json.loads(self.read("report.json"))["findings"]
        self.assertEqual(done.returncode, int(bool(found)), done.stderr)
        return found

    def expect_torch_device(self):
        self.env |= {"CUWEFT_CPU_DEVICES": "2", "TORCHINDUCTOR_COMPILE_THREADS": "1"}
        self.output(CUWEFT, "run", "--", "pytest", "-q", "-p", "no:cacheprovider", HERE / "torch_device.py")


class Scripts(WithClients):
    def test_each_prints_what_it_should(self):
        for script in sorted([*HERE.glob("scripts/*.py"), *EXAMPLES.glob("*.py")]):
            if not script.name.startswith("torch"):
                self.expect_output(script)


class TorchForCuda(WithClients):
    def test_device(self):
        self.expect_torch_device()

    def test_extension(self):
        self.expect_output(HERE / "scripts/torch_inline.py")


@unittest.skipUnless((BUILD / "clients-cpu").exists(), "conda-forge's PyTorch needs micromamba")
class TorchForCpu(WithClients):
    CLIENTS = BUILD / "clients-cpu"

    def test_device(self):
        self.expect_torch_device()

    def test_extension(self):
        self.expect_output(EXAMPLES / "torch_extension.py")


class Tools(WithClients):
    def test_each_bug_is_found_at_its_line_and_its_twin_is_clean(self):
        for script in sorted(HERE.glob("bugs/*.py")):
            with self.subTest(script=script.name):
                lines = script.read_text().splitlines()
                found = self.findings(script)
                self.assertEqual({each["kind"] for each in found}, set(re.findall(r"# kind: (\S+)", "\n".join(lines))))
                for place in (each["locations"][0] for each in found):
                    self.assertEqual(place["file"], str(script))
                    self.assertIn("# <- here", lines[place["line"] - 1])
                self.assertEqual(self.findings(script, "fixed"), [])

    def test_a_report_is_in_the_terms_of_the_script(self):
        name = 'größe "数" 🙂.py'
        self.write(name, (HERE / "bugs/cupy_raw_kernel.py").read_text())
        access, allocation = self.findings(name)[0]["locations"]
        self.assertEqual(
            [(place["file"], place["line"]) for place in (access, allocation)],
            [(str(self.folder / name), line) for line in (9, 11)],
        )
        race = self.findings(HERE / "bugs/numba_missing_barrier.py")[0]
        self.assertIn("put cuda.syncthreads() between", race["help"])
        self.assertEqual(race["locations"][0]["function"], "reverse")
        self.assertIn("mask=", self.findings(HERE / "bugs/triton_missing_mask.py")[0]["help"])

    def test_a_scalar_for_a_ufunc_is_no_finding(self):
        self.write(
            "a.py",
            "import numba, numpy\ndef add(x, y): return x + y\n"
            "numba.vectorize(['f8(f8, f8)'], target='cuda')(add)(numpy.ones(9), 0.5)",
        )
        self.assertEqual(self.findings("a.py"), [])

    def test_a_profile_has_the_times_names_and_lines_of_a_script(self):
        self.output(CUWEFT, "prof", "--json", "profile.json", EXAMPLES / "numba_kernel.py")
        profile = json.loads(self.read("profile.json"))
        self.assertEqual([each["name"] for each in profile["times"]["kernels"]], ["reverse"])
        self.assertIn(
            (str(EXAMPLES / "numba_kernel.py"), 13),
            [(each["file"], each["line"]) for each in profile["kernels"][0]["accesses"]],
        )


class Environment(WithClients):
    def test_arguments_status_and_the_systems_own_start(self):
        self.write("site/sitecustomize.py", "print('started')")
        self.write("a b.py", "import sys; print(sys.argv[1:]); sys.exit(3)")
        self.env["PYTHONPATH"] = "site"
        done = self.attempt(CUWEFT, "run", "a b.py", "--", "--json", "$x")
        self.assertEqual((done.returncode, done.stdout), (3, "started\n['--json', '$x']\n"))
        self.assertIn("there is no file 'gone.py'", self.error(CUWEFT, "run", "gone.py"))

    def test_a_shell_gets_the_device_and_loads_only_our_libraries(self):
        self.write(
            "a.py",
            "import cupy, torch, re\n"
            "print(cupy.from_dlpack(torch.arange(4, device='cuda')).sum())\n"
            "print(*set(re.findall(r'/\\S*/lib(?:cu|nv|nccl)[^/\\s]*$', open('/proc/self/maps').read(), re.M)))",
        )
        total, *loaded = self.output("sh", "-c", 'eval "$("$0" env)"; python a.py', CUWEFT).split()
        self.assertEqual(total, "6")
        self.assertEqual(
            [file for file in loaded if not file.startswith((f"{BUILD}/lib64", f"{self.CLIENTS}/cache"))], []
        )

    def test_a_warm_start_of_torch_prints_nothing_of_ours(self):
        self.write("a.py", "import torch; torch.ones(2, device='cuda').sum().item()")
        self.output(CUWEFT, "run", "a.py")
        self.assertNotIn("cuweft:", self.attempt(CUWEFT, "run", "a.py").stderr)

    def test_a_gpu_is_left_to_the_packages(self):
        self.env["CUWEFT_DEVICE"] = "gpu"
        self.write("a.py", "import os, triton; print('TRITON_PTXAS_PATH' in os.environ)")
        self.assertEqual(self.output(CUWEFT, "run", "a.py"), "False\n")

    def test_what_cannot_work_says_why(self):
        self.write("torch/__init__.py", "")
        self.write("warp.py", "")
        self.write("a.py", "import warp, torch")
        for version, cuda, cause in (("2.16.0", "12.8", "is built for CUDA 12.8"), ("2.3.1", None, "is too old")):
            self.write("torch/version.py", f"__version__ = {version!r}\ncuda: str = {cuda!r}\n")
            said = self.error(CUWEFT, "run", "a.py")
            self.assertIn("cuweft: Warp cannot use cuweft's device, because", said)
            self.assertRegex(said.splitlines()[-1], rf"{cause}; PyTorch 2\.\d+ to 2\.\d+ works")

    def test_a_notebook_needs_only_the_extension(self):
        self.write(
            "a.ipy",
            f"import sys; sys.path += [{str(BUILD / 'lib64/cuweft/python')!r}]\n%load_ext cuweft\n"
            "from numba import cuda\nprint(cuda.get_current_device().compute_capability[0])",
        )
        self.env["IPYTHONDIR"] = str(self.folder)
        self.assertEqual(self.output("ipython", "a.ipy"), "9\n")
