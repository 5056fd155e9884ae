add_library(cuweft_journal OBJECT data/journal.cpp data/profile.cpp)
target_link_libraries(cuweft_journal PUBLIC cuweft_support)

# What is loaded into the program: a tracer of its calls, and a tool for the CPU device.
add_library(cuweft_profiler MODULE
  count/launch_counter.cpp count/kernel_table.cpp count/requests.cpp count/tool.cpp
  model/caches.cpp model/instruction_cost.cpp model/pager.cpp model/prediction.cpp
  trace/annotations.cpp trace/calls.cpp trace/device_timer.cpp)
target_link_libraries(cuweft_profiler PRIVATE cuweft_journal cuweft_analysis cuweft_cpu cuweft_headers)
target_link_options(cuweft_profiler PRIVATE LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(cuweft_profiler PROPERTIES
  PREFIX "" OUTPUT_NAME profiler LIBRARY_OUTPUT_DIRECTORY ${CUWEFT_PRIVATE_DIR})
# Hundreds of wrappers, which gain nothing from being optimised.
set_source_files_properties(trace/calls.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_library(cuweft_prof_report STATIC
  report/advice.cpp report/csv.cpp report/documents.cpp report/findings.cpp report/metrics.cpp
  report/summary.cpp report/trace.cpp)
target_link_libraries(cuweft_prof_report PUBLIC cuweft_journal cuweft_command
  nlohmann_json::nlohmann_json)
target_compile_options(cuweft_prof_report PRIVATE $<$<CONFIG:Release>:-O1>)
add_subdirectory(report/page)

# Build systems name it, but NVTX is all in its headers. This is an empty archive.
file(CONFIGURE OUTPUT ${CUWEFT_LIB_DIR}/libnvToolsExt.a CONTENT "!<arch>\n")

cuweft_compile_in_batches(cuweft_journal cuweft_profiler cuweft_prof_report)
