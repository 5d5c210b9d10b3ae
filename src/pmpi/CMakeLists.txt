tutti_layer(pmpi USES base coll EXCEPT /preloaded/)

set(abi ${PROJECT_SOURCE_DIR}/src/api/abi)
set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(generated library_members.inc library_constants.inc library_functions.inc
  collective_interceptors.inc collective_calls.inc)
list(TRANSFORM generated PREPEND ${folder}/)
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${abi}/generator/*.py ${abi}/table/*.txt)
add_custom_command(
  OUTPUT ${generated}
  COMMAND Python3::Interpreter -B ${abi}/generator/generate_pmpi.py ${folder}
  DEPENDS ${inputs}
  COMMENT "Generating the interface to a real MPI library")
target_sources(tutti_pmpi PRIVATE ${generated})
target_include_directories(tutti_pmpi PUBLIC ${folder})

# Makes lib/libtutti-NAME.so of the layer NAME, whose TUTTI_INTERCEPTs are all that it exports. Its
# C++ library is its own, out of reach of the program's.
function(tutti_interceptor name)
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  add_library(tutti-${name} MODULE
    $<TARGET_OBJECTS:tutti_${name}> ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/preloaded/start.cpp)
  set_target_properties(tutti-${name} PROPERTIES LINK_DEPENDS ${exports})
  target_link_libraries(tutti-${name} PRIVATE tutti_${name})
  target_link_options(tutti-${name} PRIVATE -static-libstdc++
    LINKER:--version-script=${exports},--gc-sections,--no-undefined)
endfunction()
