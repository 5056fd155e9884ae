# The target `toolkit` is all that users need, and installing copies what it made. The copy can be
# moved, and only `cuweft` is on the PATH: the commands named after NVIDIA's hide nothing.

function(cuweft_depend_on_folder target folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  if(targets)
    add_dependencies(${target} ${targets})
  endif()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child ${children})
    cuweft_depend_on_folder(${target} ${child})
  endforeach()
endfunction()

add_custom_target(toolkit)
get_directory_property(components SUBDIRECTORIES)
foreach(component ${components})
  cuweft_depend_on_folder(toolkit ${component})
endforeach()

set(root lib/cuweft)
set(documents share/doc/cuweft)
install(DIRECTORY ${CUWEFT_BIN_DIR} ${CUWEFT_LIB_DIR} ${PROJECT_BINARY_DIR}/nvvm
  DESTINATION ${root} USE_SOURCE_PERMISSIONS)
install(DIRECTORY include DESTINATION ${root})
install(DIRECTORY ${PROJECT_BINARY_DIR}/cccl/include DESTINATION ${root}/cccl OPTIONAL)
install(FILES ${CUWEFT_INCLUDE_DIR}/cccl DESTINATION ${root}/include OPTIONAL)
install(FILES ${PROJECT_BINARY_DIR}/cccl/LICENSE DESTINATION ${documents} RENAME LICENSE.cccl OPTIONAL)
install(FILES LICENSE DESTINATION ${documents})
install(DIRECTORY examples DESTINATION ${documents})

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
file(CREATE_LINK ../${root}/bin/cuweft ${PROJECT_BINARY_DIR}/links/cuweft SYMBOLIC)
install(DIRECTORY ${PROJECT_BINARY_DIR}/links/ DESTINATION bin)
