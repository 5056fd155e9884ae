# The target `toolkit` is all that users need, and installing copies what it made. The copy can be
# moved, and only `cuweft` is on the PATH: the commands named after NVIDIA's hide nothing.

function(cuweft_list_targets folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  list(APPEND cuweft_targets ${targets})
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child ${children})
    cuweft_list_targets(${child})
  endforeach()
  set(cuweft_targets ${cuweft_targets} PARENT_SCOPE)
endfunction()

cuweft_list_targets(${PROJECT_SOURCE_DIR})
add_custom_target(toolkit)
add_dependencies(toolkit ${cuweft_targets})

set(root lib/cuweft)
set(documents share/doc/cuweft)
install(DIRECTORY ${CUWEFT_BIN_DIR} ${CUWEFT_LIB_DIR} ${PROJECT_BINARY_DIR}/nvvm ${CUWEFT_TARGETS_DIR}
  DESTINATION ${root} USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE PATTERN *_sanitized.so EXCLUDE)
install(DIRECTORY include examples DESTINATION ${root} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/cccl/include/ DESTINATION ${root}/include/cccl OPTIONAL)
install(FILES ${PROJECT_BINARY_DIR}/cccl/LICENSE DESTINATION ${documents} RENAME LICENSE.cccl OPTIONAL)
install(FILES LICENSE DESTINATION ${documents})

if(SKBUILD) # A wheel holds no links, and pip makes the command.
  install(FILES src/python/wheel_entry.py DESTINATION ${SKBUILD_PLATLIB_DIR} RENAME cuweft.py)
else()
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
  file(CREATE_LINK ../${root}/bin/cuweft ${PROJECT_BINARY_DIR}/links/cuweft SYMBOLIC)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/links/ DESTINATION bin)
  install(DIRECTORY examples DESTINATION ${documents})
endif()
