"""A machine that has NVIDIA's toolkit too. A mock stands for it."""

import shlex

from workspace import CUWEFT, NVCC, Workspace, printing


class ForeignToolkit(Workspace):
    def setUp(self) -> None:
        super().setUp()
        self.write("theirs/include/crt/host_config.h", "")
        self.write("theirs/include/cuda_runtime.h", "#error theirs")
        self.write("theirs/include/cudnn.h", "typedef int cudnnHandle_t;")
        for name in ("cudart", "cudart_static", "cudnn"):
            self.write(f"theirs/lib64/lib{name}.a", "!<arch>\n")
        self.write("net.cu", "#include <cudnn.h>\ncudnnHandle_t handle;\n")
        self.write("net.cpp", self.read("net.cu"))
        self.write("empty.c", "int main() {}")

    def after_env(self, script: str) -> tuple[str, ...]:
        return "sh", "-ec", f'eval "$({shlex.quote(str(CUWEFT))} env)"\n{script}'

    def test_a_lacking_header_is_named(self) -> None:
        message = "cuDNN (cudnn.h) is not provided by cuweft"
        self.assertIn(message, self.error(NVCC, "-c", "net.cu", "-Itheirs/include"))
        for variable in ("CPATH", "CPLUS_INCLUDE_PATH"):
            printed = self.error("env", f"{variable}=theirs/include", NVCC, "-c", "net.cu")
            self.assertIn(message, printed)
            self.assertEqual(printed.count("error: "), 1, printed)
        self.env["CPLUS_INCLUDE_PATH"] = "theirs/include"
        self.assertIn(message, self.error(NVCC, "-c", "net.cpp"))
        self.assertIn(message, self.error(*self.after_env("g++ -c net.cpp")))

    def test_their_copy_of_a_lacking_library_is_not_linked(self) -> None:
        self.write("theirs/lib64/libcudnn.a", "cudnnGetVersion = 1;")
        self.write("call.c", "int cudnnGetVersion(void); int main(void) { return cudnnGetVersion(); }")
        link = "gcc call.c -L theirs/lib64 -lcudnn"
        self.output(*link.split())
        self.assertIn("cudnnGetVersion", self.error(*self.after_env(link)))
        message = "cuDNN (-lcudnn) is not provided by cuweft"
        self.assertIn(message, self.error(NVCC, "call.c", "-Ltheirs/lib64", "-lcudnn"))

    def test_a_copy_of_ones_own_is_used(self) -> None:
        self.write("own/cudnn.h", "typedef int cudnnHandle_t;")
        self.write("own/libcudnn.a", "!<arch>\n")
        self.output(NVCC, "net.cpp", "empty.c", "-Iown", "-Lown", "-lcudnn")

    def test_gcc_links_our_libraries(self) -> None:
        self.write("a.cu", printing("7"))
        script = "nvcc -c a.cu; g++ a.o -Ltheirs/lib64 -lcudart -lcublas_static -lculibos; ./a.out"
        self.assertEqual(self.output(*self.after_env(script)), "7\n")
