# MPI 5's standard ABI is a library of its own, which translates each call and passes it to libmpi.
set(header ${PROJECT_BINARY_DIR}/include/mpi_abi/mpi.h)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${header} ${generated}/bindings.cpp ${generated}/values.inc
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/../generator/generate_standard.py
          --header ${header} --sources ${generated}
  DEPENDS ${inputs}
  COMMENT "Generating the standard ABI")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(mpi_abi SHARED ${sources} ${generated}/bindings.cpp ${generated}/values.inc)
set_source_files_properties(${generated}/bindings.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-O1;-fno-inline;-fno-exceptions")
set_target_properties(mpi_abi PROPERTIES SOVERSION 1)
target_compile_options(mpi_abi PRIVATE -fno-omit-frame-pointer)  # see api/abi/caller.hpp
target_include_directories(mpi_abi PRIVATE
  .. ${PROJECT_BINARY_DIR}/include/mpi_abi ${generated} ${PROJECT_BINARY_DIR}/layers/base)

# It finds libmpi's functions by name as it runs, since its own have the same names.
target_link_libraries(mpi_abi PRIVATE -Wl,--no-as-needed mpi -Wl,--as-needed)
target_link_options(mpi_abi PRIVATE -static-libstdc++
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--gc-sections,--no-undefined
  LINKER:-Bsymbolic-functions)
