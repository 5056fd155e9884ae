file(GLOB_RECURSE examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.cu)
# tests/mpi runs it under mpirun.
list(REMOVE_ITEM examples ${PROJECT_SOURCE_DIR}/examples/mpi/jacobi.cu)
cuweft_conformance_test(examples ${examples} --modes default)
