"""Programs under Open MPI's mpirun, whose ranks talk through this machine's shared memory."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from workspace import BUILD, CUWEFT, NVCC, SOURCE, Workspace

SUBJECT = Path(__file__).with_name("subject.cu")
SETTINGS = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", "OMPI_MCA_pml": "ob1",
            "OMPI_MCA_btl": "self,vader", "OMPI_MCA_oob_tcp_if_include": "lo", "MPIEXEC_TIMEOUT": "300",
            "OMPI_MCA_mpi_yield_when_idle": "1", "OMPI_MCA_odls_base_sigkill_timeout": "0",
            # Containers often forbid one process to read another's memory.
            "OMPI_MCA_btl_vader_single_copy_mechanism": "emulated"}
CORRECT = "aware 1, 0 failures\n" * 2


def mpirun(ranks: int, *options: str) -> list[str]:
    return ["mpirun", "--host", f"localhost:{ranks}", "-np", str(ranks), *options]


UNBOUND = ("--bind-to", "none")


class Mpi(Workspace):
    built: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.built = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        for step in [("-c", "-lineinfo", str(SUBJECT)), ("subject.o", "-o", "subject")]:
            subprocess.run([NVCC, "-ccbin", "mpicxx", *step], cwd=cls.built, check=True)

    def setUp(self) -> None:
        super().setUp()
        self.env |= SETTINGS | {"CUWEFT_CACHE": str(self.built / "cache")}
        self.env.pop("CUWEFT_THREADS", None)
        (self.folder / "subject").symlink_to(self.built / "subject")

    def test_jacobi_has_one_answer(self) -> None:
        example = SOURCE / "examples/mpi/jacobi.cu"
        for ranks in (1, 2, 4):
            printed = self.output(*mpirun(ranks, *UNBOUND), CUWEFT, "run", example, "-ccbin", "mpicxx")
            self.assertEqual(printed, example.with_suffix(".out").read_text(), ranks)

    def test_calls_take_device_pointers(self) -> None:
        self.assertEqual(self.output(*mpirun(2, *UNBOUND), "./subject", "all"), CORRECT)

    def test_however_the_program_is_linked(self) -> None:
        self.output("mpicxx", "-no-pie", "-Wl,-z,now", "-lmpi", self.built / "subject.o", "-o", "other",
                    f"-L{BUILD}/lib64", f"-Wl,-rpath,{BUILD}/lib64", "-lcudart")
        self.assertEqual(self.output(*mpirun(2, *UNBOUND), "./other", "all"), CORRECT)

    def test_mistakes_are_named(self) -> None:
        for part, message in [("attach", "MPI_Buffer_attach cannot take device memory for its buffer"),
                              ("overrun", "MPI_Send reads 262144 bytes from offset 4 of a device allocation"),
                              ("freed", "MPI_Send was given 0x.* in no allocation")]:
            done = self.attempt(*mpirun(1), "./subject", part)
            self.assertNotEqual(done.returncode, 0)
            self.assertRegex(done.stderr, message)

    def test_ranks_share_the_cores(self) -> None:
        def cores(*launcher: str) -> list[list[int]]:
            """For each process, its multiprocessors and the cores that it may run on."""
            printed = self.output(*launcher, "./subject", "cores")
            return sorted([int(word) for word in line.split()] for line in printed.splitlines())

        def alone(threads: int) -> int:
            return cores("env", f"CUWEFT_THREADS={threads}", *mpirun(1, *UNBOUND))[0][0]

        [[whole, allowed]], one = cores(*mpirun(1, *UNBOUND)), alone(1)
        self.assertEqual(allowed, len(os.sched_getaffinity(0)))
        # mpirun binds a lone rank to one core, unasked. A script in between changes nothing.
        self.assertEqual(cores(*mpirun(1), "sh", "-c", '"$@"; true', "sh"), [[whole, allowed]])
        self.assertEqual(cores(*mpirun(1, "--bind-to", "hwthread")), [[one, 1]])
        self.assertEqual(sum(share for share, _ in cores(*mpirun(2, *UNBOUND))), max(whole, 2 * one))

    def test_the_checker_follows_mpi(self) -> None:
        done = self.attempt(CUWEFT, "check", "--", *mpirun(2, *UNBOUND), "./subject", "all")
        self.assertEqual((done.returncode, done.stdout), (0, CORRECT), done.stderr)
        self.assertIn("cuweft: rank 0: no findings\ncuweft: rank 1: no findings\n", done.stderr)

    def test_the_checker_reports_for_each_rank(self) -> None:
        done = self.attempt(*mpirun(2, *UNBOUND), CUWEFT, "check", "--json", "c.json", "--",
                            "./subject", "too-early")
        self.assertEqual((done.returncode, done.stdout), (1, ""), done.stderr)
        self.assertRegex(done.stderr, r"subject.cu:\d+.*a kernel and a call of MPI that nothing orders")
        found = [json.loads(self.read(f"c.rank{rank}.json"))["findings"] for rank in (0, 1)]
        self.assertEqual([[finding["kind"] for finding in each] for each in found], [[], ["race"]])

    def test_the_profiler_reports_for_each_rank(self) -> None:
        launcher, program = mpirun(2, *UNBOUND), ["./subject", "in-time"]
        self.output(CUWEFT, "prof", "--json", "outer.json", "--", *launcher, *program)
        self.output(*launcher, CUWEFT, "prof", "--json", "inner.json",
                    "--log", "%q{OMPI_COMM_WORLD_RANK}.log", *program)
        for rank in (0, 1):
            self.assertIn(f"Profile of rank {rank}: ./subject", self.read(f"{rank}.log"))
            for name in ("outer", "inner"):
                kernels = json.loads(self.read(f"{name}.rank{rank}.json"))["kernels"]
                self.assertEqual([(kernel["name"], kernel["launches"]) for kernel in kernels], [("count", 1)])
        self.assertIn("needs UNSET", self.error(CUWEFT, "prof", "--json", "%q{UNSET}", *program))
