# Fortran's MPI is a library of its own, which calls the C functions as any program would.
find_program(GFORTRAN gfortran REQUIRED)

set(include ${PROJECT_BINARY_DIR}/include)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${include}/mpif.h ${generated}/glue.cpp ${generated}/modules.f90
         ${generated}/mpich_modules.f90
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/../generator/generate_fortran.py
          --header ${include}/mpif.h --sources ${generated}
  DEPENDS ${inputs}
  COMMENT "Generating mpif.h and the Fortran bindings")

# Two files are not worth the time that CMake takes to enable a language.
function(compile_modules name folder)
  add_custom_command(
    OUTPUT ${name}.o
    COMMAND ${GFORTRAN} -c -O1 -fPIC -fno-omit-frame-pointer -ffree-line-length-none
            -J${folder} ${generated}/${name}.f90
    DEPENDS ${generated}/${name}.f90)
endfunction()
compile_modules(modules ${include})
compile_modules(mpich_modules ${generated})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(mpifort SHARED ${sources} ${generated}/glue.cpp modules.o mpich_modules.o)
set_source_files_properties(${generated}/glue.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-O1;-fno-exceptions")
set_target_properties(mpifort PROPERTIES SOVERSION 12)
target_include_directories(mpifort PRIVATE .. ${include} ${PROJECT_BINARY_DIR}/layers/base)
target_compile_options(mpifort PRIVATE -fno-omit-frame-pointer)  # see api/abi/caller.hpp
target_link_libraries(mpifort PRIVATE mpi)
target_link_options(mpifort PRIVATE -static-libstdc++
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--gc-sections,--no-undefined)

# Debian's name for it. Like libmpich, it is empty.
file(CONFIGURE OUTPUT empty.c CONTENT "")
add_library(mpichfort SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
set_target_properties(mpichfort PROPERTIES SOVERSION 12 UNITY_BUILD OFF)
target_link_options(mpichfort PRIVATE -nostdlib)
add_dependencies(mpifort mpichfort)
