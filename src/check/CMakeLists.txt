# What the driver loads into the checked program. Of its folders, each of base, code, memory, host and
# kernel uses only those before it.
add_library(cuweft_checker MODULE
  checker.cpp
  base/range.cpp
  base/reporter.cpp
  base/script.cpp
  code/facts.cpp
  host/calls.cpp
  host/clock.cpp
  host/history.cpp
  host/interceptors.cpp
  host/kept_buffers.cpp
  host/page_guard.cpp
  host/timeline.cpp
  kernel/access_pattern.cpp
  kernel/access_reports.cpp
  kernel/accesses.cpp
  kernel/async.cpp
  kernel/barriers.cpp
  kernel/cluster.cpp
  kernel/global_accesses.cpp
  kernel/grid.cpp
  kernel/local_accesses.cpp
  kernel/ordering.cpp
  kernel/peers.cpp
  kernel/progress.cpp
  kernel/races.cpp
  kernel/shared_accesses.cpp
  kernel/shared_layout.cpp
  kernel/stretch_memo.cpp
  memory/byte_set.cpp
  memory/lines.cpp
  memory/packed_bytes.cpp
  memory/race_shadow.cpp
  memory/regions.cpp
  memory/shadow_locks.cpp
  memory/zeroed.cpp)
target_link_libraries(cuweft_checker PRIVATE
  cuweft_analysis Threads::Threads
  ${CMAKE_DL_LIBS})
target_link_options(cuweft_checker PRIVATE LINKER:--no-undefined)
set_target_properties(cuweft_checker PROPERTIES
  PREFIX "" OUTPUT_NAME checker LIBRARY_OUTPUT_DIRECTORY ${CUWEFT_PRIVATE_DIR})

# What the commands use.
add_library(cuweft_check_report STATIC
  report/formats.cpp report/python_help.cpp report/session.cpp report/source_lines.cpp report/suppressions.cpp)
target_link_libraries(cuweft_check_report PUBLIC cuweft_command PRIVATE Threads::Threads nlohmann_json::nlohmann_json)
target_compile_options(cuweft_check_report PRIVATE -O0)

cuweft_compile_in_batches(cuweft_checker cuweft_check_report)
