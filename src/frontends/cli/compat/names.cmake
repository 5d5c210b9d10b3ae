# The commands of SMPI and of real MPI libraries, in a folder of their own so that they shadow
# nothing unless it is put on the PATH.

set(compat ${PROJECT_BINARY_DIR}/compat/bin)
file(MAKE_DIRECTORY ${compat})

function(tutti_other_names program)
  foreach(name ${ARGN})
    file(CREATE_LINK ../../bin/${program} ${compat}/${name} SYMBOLIC)
  endforeach()
endfunction()
tutti_other_names(tutti smpirun mpiexec mpirun)
tutti_other_names(tutti-mpicc mpicc)
tutti_other_names(tutti-mpicxx mpicxx mpic++)
tutti_other_names(tutti-mpif90 mpif90 mpif77 mpifort)

function(tutti_smpi_compiler name wrapper flags)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compiler.sh.in ${compat}/${name} @ONLY)
endfunction()
tutti_smpi_compiler(smpicc tutti-mpicc "")
tutti_smpi_compiler(smpicxx tutti-mpicxx -std=gnu++11)
tutti_smpi_compiler(smpif90 tutti-mpif90 "")
tutti_smpi_compiler(smpiff tutti-mpif90 "")
