# tutti_embed(LAYER FUNCTION PATTERN...)
#
# Compiles the text files that match into the layer, in the order of their paths, and defines
# `std::span<const EmbeddedFile> FUNCTION()`, which the layer declares itself. It is in the
# namespace of the layer, unless it is given as NAMESPACE::NAME.
function(tutti_embed layer function)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(namespace ${layer})
  if(function MATCHES "(.*)::(.*)")
    set(namespace ${CMAKE_MATCH_1})
    set(function ${CMAKE_MATCH_2})
  endif()
  set(entries "")
  foreach(file ${files})
    cmake_path(GET file STEM name)
    file(READ ${file} text)
    string(APPEND entries "      {\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()

  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.cpp.in ${source} @ONLY)
  target_sources(tutti_${layer} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
