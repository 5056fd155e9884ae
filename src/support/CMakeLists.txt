find_package(CLI11 REQUIRED GLOBAL)
find_package(nlohmann_json REQUIRED GLOBAL)

add_library(cuweft_support STATIC cache_folder.cpp environment.cpp journal.cpp launch_filter.cpp
  rank.cpp rank_files.cpp)
target_link_libraries(cuweft_support PUBLIC cuweft_platform fmt::fmt-header-only)

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(cuweft_support SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
