file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} 
  cuweft/*.py cuweft/*.pyx cuweft/*.cpp cuweft/*.h cuweft/py.typed)
foreach(file ${files} sitecustomize.py ../abi/library_work.h)
  # PyTorch's plug-in is built on the user's machine, and queues work as our libraries do.
  string(REPLACE ../abi cuweft/torch/native place ${file})
  set(copy ${CUWEFT_PRIVATE_DIR}/python/${place})
  add_custom_command(OUTPUT ${copy} DEPENDS ${file}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${copy})
  list(APPEND copies ${copy})
endforeach()
add_custom_target(cuweft_python ALL DEPENDS ${copies})

include(Sonames.cmake)
