-O2
-std=c++17
-gencode
arch=compute_75,code=[compute_75,sm_75]
-Xcompiler
-fopenmp,-Wl,-z,now,"-Wall -march=native"
-DA=(1,2),B\,C
-Iinclude
-lm
-o
out
a.cu
b.cpp
libc.so.1
