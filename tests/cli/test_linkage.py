"""Which kernel or variable a name stands for, where several files or libraries have that name."""

from workspace import NVCC, Workspace

LIBRARY = ("-shared", "-Xcompiler", "-fPIC")
BESIDE = ("-L.", "-Xlinker", "-rpath,$ORIGIN")

# Each digit of the result comes from another kind of entity.
ENTITIES = """
    __device__ int variable = VALUE;
    template <class T> __constant__ T constant = VALUE;
    namespace space { __managed__ int managed = VALUE; }
    __global__ void plain(int *out) { *out = 10 * *out + VALUE; }
    extern "C" __global__ void unmangled(int *out) { *out = 10 * *out + VALUE; }
    template <class T> __global__ void generic(T *out) { *out = 10 * *out + VALUE; }
    template <> __global__ void generic(unsigned *out) { *out = 10 * *out + VALUE; }

    extern "C" int ENTRY() {
      int *out, digits = 0, first = 0, second = 0;
      cudaMalloc(&out, sizeof digits);
      cudaMemset(out, 0, sizeof digits);
      plain<<<1, 1>>>(out), unmangled<<<1, 1>>>(out);
      generic<<<1, 1>>>(out), generic<<<1, 1>>>((unsigned *)out);
      cudaMemcpy(&digits, out, sizeof digits, cudaMemcpyDeviceToHost);
      cudaMemcpyFromSymbol(&first, variable, sizeof first);
      cudaMemcpyFromSymbol(&second, constant<int>, sizeof second);
      return 1000 * digits + 100 * first + 10 * second + space::managed;
    }
"""

SCALED = """
    static __constant__ int scale;
    template <class T> __global__ void readScale(T *out) { *out = scale; }
    int ENTRY(int value) {
      int *out, seen = -1;
      cudaMalloc(&out, sizeof seen);
      cudaMemcpyToSymbol(scale, &value, sizeof value);
      readScale<<<1, 1>>>(out);
      cudaMemcpy(&seen, out, sizeof seen, cudaMemcpyDeviceToHost);
      return seen;
    }
"""

SHOW = '#include <cstdio>\ntemplate <class T> __global__ void show(T x) { printf("%d\\n", x); }\n'
LAUNCH = "int main() { show<<<1, 1>>>(7); return cudaDeviceSynchronize(); }"


class Libraries(Workspace):
    def test_a_program_and_two_libraries_keep_their_own(self) -> None:
        self.write("part.cu", ENTITIES)
        self.write("main.cpp", """#include <cstdio>
            extern "C" int one(), two(), own();
            int main() { printf("%d %d %d\\n", one(), two(), own()); }""")
        self.output(NVCC, *LIBRARY, "-DENTRY=one", "-DVALUE=1", "part.cu", "-o", "libone.so")
        self.output(NVCC, *LIBRARY, "-DENTRY=two", "-DVALUE=2", "-rdc=true", "part.cu", "-o", "libtwo.so")
        for runtime in ("static", "shared"):
            printed = self.build_and_run("-DENTRY=own", "-DVALUE=3", "main.cpp", "part.cu", "-lone", "-ltwo",
                                         "-cudart", runtime, *BESIDE)
            self.assertEqual(printed, "1111111 2222222 3333333\n")

    def test_a_library_exports_a_kernel_only_if_asked(self) -> None:
        self.write("part.cu", '#include <cstdio>\n__global__ MARK void show(int x) { printf("%d\\n", x); }')
        self.write("main.cu", "__global__ void show(int);" + LAUNCH)
        self.output(NVCC, "-c", "main.cu")
        library = (NVCC, *LIBRARY, "-cudart", "shared", "part.cu", "-o", "libpart.so")
        program = ("main.o", "-lpart", "-cudart", "shared", *BESIDE)
        self.output(*library, "-DMARK=")
        self.assertRegex(self.error(NVCC, *program), r"undefined .*show")
        for flags in (["-DMARK=", "-device-entity-has-hidden-visibility=false"],
                      ['-DMARK=__attribute__((visibility("default")))']):
            self.output(*library, *flags)
            self.assertEqual(self.build_and_run(*program), "7\n")

    def test_one_that_is_lacking_fails_only_a_call(self) -> None:
        self.write("a.c", "int cudnnGetVersion(void); int main(void) { return CALL; }")
        self.build_and_run("-DCALL=0", "a.c", "-lcudnn")
        self.assertRegex(self.error(NVCC, "-DCALL=cudnnGetVersion()", "a.c", "-lcudnn"),
                         r"(?s)undefined .*cudnnGetVersion.*cuDNN \(-lcudnn\) is not provided by cuweft")


class Templates(Workspace):
    def test_each_file_has_its_own_instance(self) -> None:
        self.write("part.cu", SCALED)
        self.write("main.cpp", """#include <cstdio>
            int one(int), two(int);
            int main() { printf("%d ", one(1)), printf("%d\\n", two(2)); }""")
        for name in ("one", "two"):
            self.output(NVCC, "-c", f"-DENTRY={name}", "part.cu", "-o", f"{name}.o")
        self.assertEqual(self.build_and_run("main.cpp", "one.o", "two.o"), "1 2\n")

    def test_an_instance_of_another_file_needs_a_flag(self) -> None:
        self.write("part.cu", SHOW + "template __global__ void show(int);")
        self.write("main.cu", "template <class T> __global__ void show(T);" + LAUNCH)
        self.assertIn("-static-global-template-stub=false", self.error(NVCC, "main.cu", "part.cu"))
        for flag in ("-static-global-template-stub=false", "-rdc=true"):
            self.assertEqual(self.build_and_run(flag, "main.cu", "part.cu"), "7\n")


class Inputs(Workspace):
    def test_capital_extension(self) -> None:
        self.write("A.CU", SHOW + LAUNCH)
        self.assertEqual(self.build_and_run("A.CU"), "7\n")

    def test_ptx_is_checked_copied_and_linked(self) -> None:
        self.write("part.cu", 'extern "C" __device__ int twice(int x) { return 2 * x; }')
        self.write("main.cu", """extern "C" __device__ int twice(int);
            __global__ void show(int x) { printf("%d\\n", twice(x)); }""" + LAUNCH)
        self.output(NVCC, "-ptx", "-rdc=true", "part.cu")
        self.output(NVCC, "-cubin", "part.ptx")
        self.assertEqual(self.read("part.cubin"), self.read("part.ptx") + "\0")
        self.assertEqual(self.build_and_run("-rdc=true", "main.cu", "part.ptx"), "14\n")
        self.write("bad.ptx", self.read("part.ptx").replace("ret;", "rte;"))
        self.assertRegex(self.error(NVCC, "-cubin", "bad.ptx"), r"'bad\.ptx': line \d+: .*rte")
