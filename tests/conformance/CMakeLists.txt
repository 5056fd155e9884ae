# Each folder of cases is one test.
file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cu)
list(TRANSFORM cases REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  cuweft_conformance_test(conformance_${folder} ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
endforeach()
