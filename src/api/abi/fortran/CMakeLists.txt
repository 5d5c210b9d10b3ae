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

# Three files are not worth the time that CMake takes to enable a language.
function(compile_modules name source folder)
  add_custom_command(
    OUTPUT ${name}.o
    COMMAND ${GFORTRAN} -c -O1 -fPIC -fno-omit-frame-pointer -ffree-line-length-none
            -J${folder} -o ${name}.o ${source}
    DEPENDS ${source})
endfunction()
compile_modules(modules ${generated}/modules.f90 ${include})
compile_modules(mpich_modules ${generated}/mpich_modules.f90 ${generated})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(mpifort SHARED ${sources} mpich/sections.cpp mpich/sentinels.cpp
  ${generated}/glue.cpp modules.o mpich_modules.o)
set_source_files_properties(${generated}/glue.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-O1;-fno-exceptions")
set_target_properties(mpifort PROPERTIES SOVERSION 12)
target_include_directories(mpifort PRIVATE .. ${include} ${PROJECT_BINARY_DIR}/layers/base)
target_compile_options(mpifort PRIVATE -fno-omit-frame-pointer)  # see api/abi/caller.hpp
target_link_libraries(mpifort PRIVATE mpi)
target_link_options(mpifort PRIVATE -static-libstdc++
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--gc-sections,--no-undefined)

stand_in(mpifort libmpichfort.so.12)  # Debian's name for it

# Open MPI's has the same glue, over a hidden translation of its ABI in which handles are integers.
set(translation ${CMAKE_CURRENT_BINARY_DIR}/openmpi_fortran)
compile_modules(openmpi_modules ${translation}/modules.f90 ${translation})
translating_library(openmpi_fortran ABI openmpi --fortran HEADER ${translation}/mpi.h
  ALSO_GENERATES ${translation}/modules.f90
  SOURCES ${sources} openmpi/sentinels.cpp ../translated/openmpi/habits.cpp openmpi_modules.o
  NEEDS openmpi)
name_library(openmpi_fortran libmpi_mpifh.so.40)
stand_in(openmpi_fortran libmpi_usempi_ignore_tkr.so.40)
stand_in(openmpi_fortran libmpi_usempif08.so.40)
