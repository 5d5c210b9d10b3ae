# Each other ABI is a library of its own, which translates each call and passes it to libmpi.
# It exports what the exports.map of the calling folder says.
function(translating_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" HEADER "ABI;ALSO_GENERATES;SOURCES;NEEDS")
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${target})
  add_custom_command(
    OUTPUT ${arg_HEADER} ${generated}/bindings.cpp ${generated}/values.inc ${arg_ALSO_GENERATES}
    COMMAND Python3::Interpreter -B ${generator}/generate_translation.py ${arg_ABI}
            --header ${arg_HEADER} --sources ${generated}
    DEPENDS ${inputs}
    COMMENT "Generating the bindings of ${target}")

  file(GLOB mechanism CONFIGURE_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/*.cpp)
  add_library(${target} SHARED ${mechanism} ${arg_SOURCES} ${generated}/bindings.cpp)
  set_source_files_properties(${generated}/bindings.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-Og;-g0;-fno-inline;-fno-exceptions")
  target_compile_options(${target} PRIVATE -fno-omit-frame-pointer)  # see api/abi/caller.hpp
  cmake_path(GET arg_HEADER PARENT_PATH headers)
  target_include_directories(${target} PRIVATE
    .. ${headers} ${generated} ${PROJECT_BINARY_DIR}/layers/base)
  target_link_libraries(${target} PRIVATE -Wl,--no-as-needed ${arg_NEEDS} mpi -Wl,--as-needed)
  target_link_options(${target} PRIVATE -static-libstdc++
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--gc-sections,--no-undefined)
endfunction()

translating_library(mpi_abi ABI standard HEADER ${PROJECT_BINARY_DIR}/include/mpi_abi/mpi.h)
set_target_properties(mpi_abi PROPERTIES SOVERSION 1)
target_link_options(mpi_abi PRIVATE LINKER:-Bsymbolic-functions)

translating_library(openmpi ABI openmpi HEADER ${CMAKE_CURRENT_BINARY_DIR}/openmpi/mpi.h
  SOURCES openmpi/habits.cpp openmpi/symbols.cpp)
name_library(openmpi libmpi.so.40)
target_link_options(openmpi PRIVATE LINKER:-Bsymbolic-functions)

stand_in(openmpi libopen-pal.so.40 openmpi/opal.c)
stand_in(openmpi libopen-pal.so.80)
stand_in(openmpi libopen-rte.so.40)
