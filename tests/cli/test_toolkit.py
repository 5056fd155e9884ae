"""Other people's build systems, with an installed copy of cuweft that has since been moved."""

import shlex
import shutil
import unittest

from workspace import BUILD, Workspace, printing

HOST_PROGRAM = """#include <cstdio>
#include <cuda_runtime.h>
int main() { int count = 0; cudaGetDeviceCount(&count); printf("%d device\\n", count); }
"""


class Toolkit(Workspace):
    def setUp(self) -> None:
        super().setUp()
        self.output("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        self.prefix = (self.folder / "first").rename(self.folder / "moved")

    def shell(self, script: str) -> str:
        cuweft = shlex.quote(str(self.prefix / "bin/cuweft"))
        return self.output("sh", "-ec", f'eval "$({cuweft} env)"\n{script}')

    def cmake_and_run(self, project: str, *programs: str) -> str:
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.18)\n" + project)
        runs = "; ".join(f"out/{program}" for program in programs)
        return self.shell(f"cmake -S . -B out -G Ninja >&2; ninja -C out >&2; {runs}")

    def test_only_cuweft_is_put_on_the_path(self) -> None:
        self.assertEqual([path.name for path in (self.prefix / "bin").iterdir()], ["cuweft"])
        (self.prefix / "lib/cuweft/lib64/cuweft/libdevice.bc").unlink()
        done = self.attempt(self.prefix / "bin/cuweft", "doctor")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, "FAULT +libdevice .*moved.* is missing")

    @unittest.skipUnless(shutil.which("make"), "make is not installed")
    def test_make(self) -> None:
        self.write("a.cu", printing("__CUDA_ARCH_LIST__"))
        self.write("Makefile", "a: a.o\n\tg++ -o a a.o -L$(CUDA_HOME)/lib64 -lcudart\n"
                               "a.o: a.cu\n\tnvcc -gencode arch=compute_80,code=sm_80 -c a.cu\n")
        self.assertEqual(self.shell("make -s; ./a"), "800\n")

    def test_a_program_without_kernels_shares_the_driver_of_its_libraries(self) -> None:
        self.write("a.cpp", """#include <cublas_v2.h>
            #include <cuda_runtime.h>
            int main() {
              float *x, norm = 1;
              cublasHandle_t handle;
              return cudaMalloc(&x, 4) || cudaMemset(x, 0, 4) || cublasCreate(&handle) ||
                     cublasSnrm2(handle, 1, x, 1, &norm) || norm;
            }""")
        self.shell("nvcc a.cpp -lcublas")
        self.output("env", "-u", "CUWEFT_HOME", "./a.out")

    def test_cmake_language_and_toolkit(self) -> None:
        self.write("part.cu", "__device__ int part() { return __CUDA_ARCH_LIST__; }")
        self.write("a.cu", printing("part()", "__device__ int part();"))
        self.write("host.cpp", HOST_PROGRAM)
        printed = self.cmake_and_run("""
            set(CMAKE_CUDA_ARCHITECTURES 75 86)
            set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
            project(demo CXX CUDA)
            add_library(part STATIC part.cu)
            add_executable(a a.cu)
            target_link_libraries(a part)
            find_package(CUDAToolkit 13 REQUIRED)
            add_executable(host host.cpp)
            target_link_libraries(host CUDA::cudart_static CUDA::cuda_driver CUDA::nvrtc)
            """, "a", "host")
        self.assertEqual(printed, "860\n1 device\n")

    def test_cccl_is_where_cuda_13_has_it(self) -> None:
        self.assertEqual((self.prefix / "lib/cuweft/include/cccl/nv/target").exists(),
                         (BUILD / "cccl").exists())

    def test_cmake_older_module(self) -> None:
        self.write("a.cu", printing("__CUDACC_VER_MAJOR__"))
        printed = self.cmake_and_run("""
            project(demo CXX)
            find_package(CUDA REQUIRED)
            cuda_add_executable(a a.cu)
            """, "a")
        self.assertEqual(printed, "13\n")
