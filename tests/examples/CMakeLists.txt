cuweft_conformance_test(examples ${PROJECT_SOURCE_DIR}/examples --modes default)
