add_library(cuweft_support STATIC environment.cpp rank.cpp rank_files.cpp)
target_link_libraries(cuweft_support PUBLIC fmt::fmt-header-only)
