set(names ${CMAKE_CURRENT_BINARY_DIR}/names.inc)
add_custom_command(
  OUTPUT ${names}
  COMMAND Python3::Interpreter -B ${generator}/generate_dispatch.py --nm ${CMAKE_NM}
          --output ${names} $<TARGET_FILE:mpi_abi> $<TARGET_FILE:openmpi>
          $<TARGET_FILE:openmpi_fortran>
  DEPENDS mpi_abi openmpi openmpi_fortran ${generator}/generate_dispatch.py
  COMMENT "Listing the functions of all ABIs")

add_library(tutti-dispatch SHARED dispatch.cpp ${names})
target_include_directories(tutti-dispatch PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_BINARY_DIR}/layers/base)
target_link_options(tutti-dispatch PRIVATE LINKER:--as-needed,--no-undefined)
