#pragma once

// Compiles a function once for each width of vector, and picks the CPU's when the code is loaded.
#ifdef __x86_64__
#define CUWEFT_FOR_EACH_VECTOR_WIDTH [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define CUWEFT_FOR_EACH_VECTOR_WIDTH
#endif
