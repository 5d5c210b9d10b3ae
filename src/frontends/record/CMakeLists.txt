tutti_layer(record USES base kernel coll pmpi trace)

set(abi ${PROJECT_SOURCE_DIR}/src/api/abi)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated/record_interceptors.inc)
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${abi}/generator/*.py ${abi}/table/*.txt)
add_custom_command(
  OUTPUT ${generated}
  COMMAND Python3::Interpreter -B ${abi}/generator/generate_recorder.py
          ${CMAKE_CURRENT_SOURCE_DIR}/functions.txt ${generated}
  DEPENDS ${inputs} functions.txt
  COMMENT "Generating the recorder's interceptors")
target_sources(tutti_record PRIVATE ${generated})
target_include_directories(tutti_record PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

tutti_interceptor(record)
