// The same as `cuweft cc`, under the name that build systems look for.
#include "compiler/build.h"

int main(int argc, char **argv) { return cuweft::compiler::runNvcc({argv + 1, argv + argc}); }
