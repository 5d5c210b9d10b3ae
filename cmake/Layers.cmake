# tutti_layer(NAME [USES layer...] [LIBRARIES library...] [EXCEPT regex])
#
# Makes the library tutti_NAME of the current folder, without the folders that have a CMakeLists.txt
# of their own. A layer may include only the headers of the layers in USES: those of unrelated
# layers are not on its path, and scripts/check-layers finds any that it reaches through another.
function(tutti_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCEPT" "USES;LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
  file(GLOB_RECURSE inner_lists CMakeLists.txt)
  list(REMOVE_ITEM inner_lists ${CMAKE_CURRENT_LIST_FILE})
  foreach(inner_list ${inner_lists})
    cmake_path(GET inner_list PARENT_PATH inner)
    file(GLOB_RECURSE inner_sources ${inner}/*pp)
    list(REMOVE_ITEM sources ${inner_sources})
  endforeach()
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCEPT})
  endif()

  set(headers ${PROJECT_BINARY_DIR}/layers/${name})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${headers}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${folder} SYMBOLIC)

  list(TRANSFORM arg_USES PREPEND tutti_)
  add_library(tutti_${name} STATIC ${sources})
  set_target_properties(tutti_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(tutti_${name} PUBLIC ${headers})
  target_link_libraries(tutti_${name} PUBLIC ${arg_USES} PRIVATE ${arg_LIBRARIES})
endfunction()
