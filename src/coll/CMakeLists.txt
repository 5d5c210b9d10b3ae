tutti_layer(coll USES base LIBRARIES ${pugixml})

# The file algorithms/FOLDER/FILE.cpp defines add_FOLDER_FILE(), and add_built_in() calls them all.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/algorithms
     algorithms/*.cpp)
foreach(file ${files})
  string(REGEX REPLACE "\\.cpp$" "" stem ${file})
  string(MAKE_C_IDENTIFIER add_${stem} function)
  string(APPEND declarations "void ${function}(Registry& registry);\n")
  string(APPEND calls "  ${function}(registry);\n")
endforeach()
configure_file(registry/built_in.cpp.in built_in.cpp @ONLY)
target_sources(tutti_coll PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp)

# One unit for each folder, so that a new algorithm rebuilds only its own collective.
if(NOT TUTTI_WHOLE_LAYERS)
  set_target_properties(tutti_coll PROPERTIES UNITY_BUILD_MODE GROUP)
endif()
file(GLOB_RECURSE files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
foreach(file ${files})
  cmake_path(GET file PARENT_PATH folder)
  string(MAKE_C_IDENTIFIER "${folder}" group)
  set_source_files_properties(${file} PROPERTIES UNITY_GROUP "${group}")
endforeach()

tutti_embed(coll built_in_rules selectors/*.rules)

include(plugins.cmake)
