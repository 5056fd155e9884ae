"""What nvcc makes of its command line, and of sources as people save them."""

import re

from workspace import BUILD, NVCC, Workspace, printing


class Results(Workspace):
    def test_a_remedy_adds_no_warning_of_its_own(self) -> None:
        self.write("a.cu", "struct S { int x = 1; }; __global__ void k(int *p) { __shared__ S s; s.x = *p; }")
        done = self.attempt(NVCC, "-c", "a.cu")
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_sources_of_each_language_and_a_library(self) -> None:
        self.write("include/two.h", "#define TWO 2\n")
        self.write("one.c", "int one(void) { int class = 1; return class; }\n")
        self.write("two.cpp", '#include <cuda_runtime.h>\n#include "two.h"\n'
                              "int two() { return make_int2(0, TWO).y; }\n")
        self.write("three.cpp", "int three() { return THREE; }\n")
        self.write("main.cu", """#include <cstdio>
            extern "C" int one(); int two(), three();
            int main() { printf("%d %d %d\\n", one(), two(), three()); }""")
        self.output(NVCC, "-c", "one.c")
        self.output(NVCC, "-lib", "-DTHREE=3", "three.cpp", "-o", "libthree.a")
        printed = self.build_and_run("-L.", "-lthree", "-O3", "-g", "-Iinclude",
                                     "main.cu", "two.cpp", "one.o")
        self.assertEqual(printed, "1 2 3\n")

    def test_shared_library(self) -> None:
        self.write("kernel.cpp", printing("7").replace("int main", "int launch"))
        self.write("main.cpp", "int launch(); int main() { return launch(); }\n")
        self.output(NVCC, "-x", "cu", "-shared", "-Xcompiler", "-fPIC", "kernel.cpp", "-o", "libkernel.so")
        printed = self.build_and_run("main.cpp", "-L.", "-lkernel", "-Xlinker", "-rpath,$ORIGIN")
        self.assertEqual(printed, "7\n")

    def test_openmp_spans_both_compilers(self) -> None:
        region = """#include <omp.h>
            int NAME() { int sum = 0;
            #pragma omp parallel num_threads(3) reduction(+ : sum)
              sum += omp_get_thread_num();
              return sum; }"""
        self.write("host.cpp", region.replace("NAME", "host"))
        self.write("main.cu", region.replace("NAME", "cuda") + """
            #include <cstdio>
            int host(); int main() { printf("%d %d\\n", host(), cuda()); }""")
        self.assertEqual(self.build_and_run("-Xcompiler", "-fopenmp", "main.cu", "host.cpp"), "3 3\n")

    def test_host_source_builds_the_same_program(self) -> None:
        self.write("a.cu", printing("8"))
        self.output(NVCC, "-cuda", "a.cu", "-Xcompiler", "-m64,-mfpmath=sse,-ftree-loop-im")
        self.assertEqual(self.build_and_run("a.cu.cpp.ii"), "8\n")

    def test_dependency_files(self) -> None:
        self.write("a.h", "")
        self.write("a.cu", '#include "a.h"\n')
        self.assertEqual(self.output(NVCC, "-MM", "a.cu").split(), ["a.o:", "a.cu", "a.h"])
        self.output(NVCC, "-MMD", "-MP", "-MT", "target", "-MF", "rule", "-c", "a.cu")
        self.assertEqual(self.read("rule").split(), ["target:", "a.cu", "a.h", "a.h:"])

    def test_dry_run_makes_nothing(self) -> None:
        done = self.attempt(NVCC, "--dryrun", "absent.cu")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn(f"#$ TOP={BUILD}\n", done.stderr)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_version(self) -> None:
        self.assertIn("release 13.0, V13.0.", self.output(NVCC, "--version"))


class DeviceCode(Workspace):
    ARITHMETIC = "__global__ void k(float *p) { p[0] = sqrtf(p[1]) / p[2]; p[3] = p[4] * p[5] + p[6]; }"

    def ptx(self, source: str, *flags: str) -> str:
        self.write("k.cu", source)
        self.output(NVCC, "-ptx", "k.cu", *flags)
        return self.read("k.ptx")

    def assert_has(self, ptx: str, *parts: str) -> None:
        for part in parts:
            self.assertIn(part, ptx)

    def test_arithmetic_flags(self) -> None:
        self.assert_has(self.ptx(self.ARITHMETIC), ".target sm_90", "sqrt.rn.f32", "div.rn.f32", "fma.rn.f32")
        self.assert_has(self.ptx(self.ARITHMETIC, "--use_fast_math"),
                        "sqrt.approx.ftz.f32", "div.approx.ftz.f32", "fma.rn.ftz.f32")
        self.assert_has(self.ptx(self.ARITHMETIC, "-fmad=false", "-prec-div=false", "-lineinfo"),
                        "mul.rn.f32", "add.rn.f32", "div.full.f32", ".loc")

    def test_what_clang_alone_would_lose(self) -> None:
        ptx = self.ptx("""__managed__ int n;
            __global__ void __cluster_dims__(2, 3) __maxnreg__(32) k(float4 *p, volatile int *flag) {
              p[0] = p[n];
              for (int tries = 0; tries < 1000 && !*flag; ++tries) {}
            }""")
        self.assert_has(ptx, ".attribute(.managed)", ".reqnctapercluster 2, 3, 1", ".maxnreg 32",
                        "ld.global.v4", "st.global.v4")
        self.assertEqual(ptx.count("ld.volatile"), 1)

    def test_register_limit_yields_to_a_kernels_own_bounds(self) -> None:
        ptx = self.ptx("""__global__ void plain() {}
            __global__ void __launch_bounds__(64) bounded() {}
            __global__ void __maxnreg__(48) limited() {}""", "-maxrregcount=32")
        self.assertEqual(re.findall(r"\.maxnreg (\d+)", ptx), ["32", "48"])

    def test_local_arrays_become_registers(self) -> None:
        ptx = self.ptx("""__global__ void k(float *p, int n) {
              float sums[8][16] = {};
              for (int step = 0; step < n; ++step)
                for (int i = 0; i < 8; ++i)
                  for (int j = 0; j < 16; ++j) sums[i][j] += p[step * n + i] * p[step + j * n];
              for (int i = 0; i < 8; ++i)
                for (int j = 0; j < 16; ++j) p[i * n + j] = sums[i][j] / p[i * n + j];
            }""")
        self.assertNotIn(".local", ptx)

    def test_casts_are_aligned_but_packed_fields_are_not(self) -> None:
        ptx = self.ptx("""struct __attribute__((packed)) Packed { int x; };
            __global__ void k(float4 *out, const Packed *packed, int n) {
              extern __shared__ char bytes[];
              __shared__ float floats[64];
              *(int *)(bytes + n) = packed->x;
              *(float4 *)&floats[n] = out[0];
              __syncthreads();
              ((float4 *)bytes)[n] = ((float4 *)floats)[threadIdx.x];
            }""")
        self.assertNotIn("shared.b8", ptx)
        counts = [ptx.count(access) for access in ("ld.global.b8", "st.shared.v4", "ld.shared.v4")]
        self.assertEqual(counts, [4, 2, 1])

    def test_stencil_taps_share_an_address(self) -> None:
        ptx = self.ptx("""__global__ void k(float *p, int x, int row) {
              float sum = 0;
              for (int d = -2; d <= 2; ++d) if (x + d >= 0 && x + d < row) sum += p[row * 7 + (x + d)];
              *p = sum;
            }""")
        self.assertRegex(ptx, r"(?s)\[(%rd\d+)\+-8\].*\[\1\+-4\].*\[\1\+4\].*\[\1\+8\]")

    def test_debugging_changes_no_result(self) -> None:
        self.write("a.cu", printing("twice(21)", """struct S { int x = 0; };
            __device__ int twice(int x) { __shared__ S s; s.x = x; return 2 * s.x + threadIdx.x; }"""))
        self.assertEqual(self.build_and_run("-G", "a.cu"), "42\n")


class SeparateCompilation(Workspace):
    def test_device_code_is_found_in_a_library(self) -> None:
        own = "static __device__ int own = {};\n"
        self.write("part.cu", own.format(100) + """__device__ int base = 20; __managed__ int count = 1;
            __device__ int plus(int x) { return x + base + own++; }
            __global__ void twice() { count *= 2; }""")
        self.write("main.cu", own.format(1000) + """#include <cstdio>
            extern __device__ int base; extern __managed__ int count; __device__ int plus(int);
            __global__ void twice();
            __global__ void kernel() { count += plus(own++); }
            int main() {
              const int forty = 40;
              cudaMemcpyToSymbol(base, &forty, sizeof forty);
              ++count; kernel<<<1, 1>>>(); twice<<<1, 1>>>();
              cudaDeviceSynchronize(); printf("%d\\n", count);
            }""")
        self.output(NVCC, "-dc", "main.cu", "part.cu")
        self.output(NVCC, "-lib", "part.o", "-o", "libpart.a")
        self.output(NVCC, "-dlink", "main.o", "libpart.a", "-o", "link.o")
        self.assertEqual(self.build_and_run("main.o", "link.o", "libpart.a"), "2284\n")

    def test_missing_device_function_is_named(self) -> None:
        self.write("a.cu", printing("absent(1)", "__device__ int absent(int);"))
        self.assertRegex(self.error(NVCC, "a.cu"), r"a\.cu: error: .*'absent\(int\)'.*-rdc=true")
        self.assertRegex(self.error(NVCC, "-rdc=true", "a.cu"), r"undefined .*absent")


class Mistakes(Workspace):
    def test_diagnostics_come_once_and_name_the_line(self) -> None:
        self.write("a.cu", "__global__ void k() {}\nint f() { k << <1, 1>> >(); }\n")
        done = self.attempt(NVCC, "-c", "a.cu")
        self.assertEqual((done.returncode, done.stderr.count("warning:")), (0, 1), done.stderr)
        self.assertIn("a.cu:2:", done.stderr)

    def test_a_remedy_that_fails_leaves_no_trace(self) -> None:
        line = "__global__ void k(int n) { const float scale = 2; int values[n]; }"
        self.write("a.cu", line)
        printed = self.error(NVCC, "-c", "a.cu")
        self.assertIn(f"a.cu:1:{line.index('[') + 1}: error: cannot use variable-length", printed)
        self.assertIn(line, printed)

    def test_a_remedy_shows_and_spares_other_declarations(self) -> None:
        self.write("a.cu", "const float used = 2, other = 3;\n__device__ int cells[int(used)];\n"
                           "template <int> struct Size {};\nSize<int(used)> size;\n")
        notes = re.findall(r".*note: dialect.*", self.attempt(NVCC, "-v", "-c", "a.cu").stderr)
        self.assertEqual(notes, ["a.cu:1:13: note: dialect: 'used' is a constant"])

    def test_a_device_name_must_be_ascii(self) -> None:
        self.write("a.cu", "\n__global__ void größe() {}")
        self.assertRegex(self.error(NVCC, "-c", "a.cu"), r"a\.cu:2:17: error: .* is not an ASCII name")

    def test_warnings_become_errors_only_where_they_would_with_nvcc(self) -> None:
        self.write("a.cu", "__global__ void k(int *p) { *p = 1.5; }\nint f(int unused) { return 0; }\n"
                           "#ifdef MORE\n__device__ int g() {}\n#endif\n")
        self.output(NVCC, "-c", "a.cu", "-Werror", "all-warnings")
        self.assertIn("a.cu:4:", self.error(NVCC, "-c", "a.cu", "-Werror", "all-warnings", "-DMORE"))
        self.assertRegex(self.error(NVCC, "-c", "a.cu", "-Xcompiler", "-Wextra,-Werror"), r"a\.cu:2:.*unused")

    def test_error_on_one_side(self) -> None:
        for side in ("ifdef", "ifndef"):
            self.write("a.cu", f"#{side} __CUDA_ARCH__\nint x = undeclared;\n#endif\n")
            self.assertRegex(self.error(NVCC, "-c", "a.cu"), r"a\.cu:2:9: error: .*undeclared")
            self.assertFalse((self.folder / "a.o").exists())

    def test_bad_inline_ptx_names_its_line(self) -> None:
        for text, reason in [("ad.u32 %0, 1, 2;", "'ad"), ("mov.u32 %0, 1", "expected")]:
            self.write("a.cu", f'__global__ void k(int *p) {{\n  asm("{text}" : "=r"(*p));\n}}\n')
            self.assertRegex(self.error(NVCC, "-c", "a.cu"),
                             rf"a\.cu:2:3: error: in the inline PTX '{text[:6]}.*': .*{reason}")
            self.assertFalse((self.folder / "a.o").exists())
        self.output(NVCC, "-ptx", "a.cu")
        self.output(NVCC, "-c", "--unchecked-ptx", "a.cu")

    def test_a_long_loop_around_a_barrier_stays_rolled(self) -> None:
        self.write("a.cu", """__global__ void k(volatile int *p) {
            #pragma unroll
            for (int i = 0; i < TRIPS; ++i) {
              #pragma unroll
              for (int j = 0; j < 64; ++j) p[j] += i;
              __syncthreads();
            }
          }""")
        for trips, barriers in [(4, 4), (64, 1)]:
            self.output(NVCC, "-ptx", f"-DTRIPS={trips}", "a.cu")
            self.assertEqual((self.folder / "a.ptx").read_text().count("bar.sync"), barriers)

    def test_a_kernel_launches_one_of_another_file(self) -> None:
        self.write("child.cu", '__global__ void child(int n) { printf("%d\\n", n); }')
        self.write("a.cu", """__global__ void child(int);
            __global__ void parent() { child<<<1, 1>>>(7); }
            int main() { parent<<<1, 1>>>(); return cudaDeviceSynchronize(); }""")
        self.output(NVCC, "-rdc=true", "a.cu", "child.cu", "-o", "a")
        self.assertEqual(self.output(self.folder / "a"), "7\n")

    def test_too_much_shared_memory(self) -> None:
        self.write("a.cu", "__global__ void k(int i) { __shared__ volatile char s[BYTES]; s[i] = 1; }")
        self.output(NVCC, "-c", "-DBYTES=49152", "a.cu")
        self.assertRegex(self.error(NVCC, "-cubin", "-DBYTES=49153", "a.cu"),
                         r"a\.cu: error: too many .* shared memory: 49153, .* 49152, in 'k\(int\)'")

    def test_bad_inputs_are_named(self) -> None:
        self.write("a.cu", "")
        self.write("a.txt", "")
        for arguments, message in [
            ([], "no input files"),
            (["absent.cu"], "cannot read 'absent.cu'"),
            (["a.txt"], "'a.txt' has no extension that names a language"),
            (["a.cu", "-o", "a.cu"], "would overwrite the source"),
            (["-c", "a.cu", "a.cu", "-o", "a.o"], "-o names one file"),
            (["-ccbin", "absent++", "-dlink", "-dryrun", "a.o"], "cannot find the host compiler 'absent++'"),
        ]:
            self.assertIn(message, self.error(NVCC, *arguments))


class Encodings(Workspace):
    def test_each_builds_as_the_clean_file_does(self) -> None:
        folder = "mes données/été 1"
        headers = {
            "crlf": b"#define CRLF \\\r\n  1\r\n",
            "mark": "\ufeff#define MARK 20\n".encode(),
            "latin": "// d\u00e9j\u00e0\n#define LATIN 300\n".encode("latin-1"),
            "big": "\ufeff#define BIG 4000\n".encode("utf-16-be"),
            "widest": "#define WIDEST 50000\n".encode("utf-32"),
        }
        for name, text in headers.items():
            self.write(f"{folder}/{name}.h", text)
        includes = "".join(f'#include "{name}.h"\n' for name in headers)
        source = printing("CRLF + MARK + LATIN + BIG + WIDEST", includes)
        source = source.replace("<<<1, 1>>>", " << <1, 1 >> > ").replace("\n", "\r\n") + "// \u00e9"
        self.write(f"{folder}/noyau à.cu", source.encode("utf-16"))
        self.assertEqual(self.build_and_run(f"{folder}/noyau à.cu"), "54321\n")

    def test_dialect_is_mended_where_lines_end_in_returns(self) -> None:
        source = printing("7", "// comment\n").replace("<<<1, 1>>>", " << <1, 1 >> > ")
        self.write("a.cu", source.replace("\n", "\r").encode())
        self.assertEqual(self.build_and_run("a.cu"), "7\n")

    def test_utf16_without_a_mark_is_explained(self) -> None:
        self.write("a.cu", "int main() {}".encode("utf-16-le"))
        self.assertRegex(self.error(NVCC, "a.cu"), "'a.cu' .*UTF-16.*save it as UTF-8")

    def test_host_source_in_utf16_is_explained(self) -> None:
        self.write("a.cpp", "int main() {}".encode("utf-16"))
        self.assertRegex(self.error(NVCC, "a.cpp"), "'a.cpp' is saved as UTF-16.*save it as UTF-8")
