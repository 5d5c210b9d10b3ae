tutti_layer(abi USES base kernel mpi)

set(header ${PROJECT_BINARY_DIR}/include/mpi.h)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS generator/*.py table/*.txt table/*.in)
add_custom_command(
  OUTPUT ${header} ${generated}/bindings.cpp ${generated}/meanings.inc
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/generator/generate.py
          --header ${header} --sources ${generated}
  DEPENDS ${inputs}
  COMMENT "Generating mpi.h and the bindings")

target_sources(tutti_abi PRIVATE ${header} ${generated}/bindings.cpp ${generated}/meanings.inc)
set_source_files_properties(${generated}/bindings.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(tutti_abi PUBLIC ${PROJECT_BINARY_DIR}/include ${generated})
target_compile_definitions(tutti_abi PRIVATE TUTTI_VERSION="${PROJECT_VERSION}")

function(tutti_compiler_wrapper name compiler variable)
  cmake_parse_arguments(PARSE_ARGV 3 extra "" "FLAGS;LIBRARIES" "")
  configure_file(wrapper.sh.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name} @ONLY)
endfunction()
tutti_compiler_wrapper(tutti-mpicc cc TUTTI_CC)
tutti_compiler_wrapper(tutti-mpicxx c++ TUTTI_CXX)
# With mpif.h, one procedure takes buffers of all types, which gfortran would call an error.
tutti_compiler_wrapper(tutti-mpif90 gfortran TUTTI_FC
  FLAGS -fallow-argument-mismatch LIBRARIES -lmpifort)

# Gives a library this file name and soname, and no link for the linker to find.
function(name_library target file)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${file} SUFFIX "")
endfunction()

# A library that has next to nothing in it, and keeps the real one from being loaded.
file(CONFIGURE OUTPUT empty.c CONTENT "")
set(empty ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
function(stand_in owner file)
  add_library(${file} SHARED ${empty} ${ARGN})
  name_library(${file} ${file})
  target_link_options(${file} PRIVATE -nostdlib)
  set_target_properties(${file} PROPERTIES UNITY_BUILD OFF)
  add_dependencies(${owner} ${file})
endfunction()

set(generator ${CMAKE_CURRENT_SOURCE_DIR}/generator)
add_subdirectory(translated)
add_subdirectory(fortran)
add_subdirectory(dispatch)
