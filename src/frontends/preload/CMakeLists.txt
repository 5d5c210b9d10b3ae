tutti_layer(preload USES base scenario loader abi os extensions report program)

# The library that programs link with, and that `tutti run` preloads.
# Nothing calls the entry points from inside, so their layers come as objects and not as archives.
add_library(mpi SHARED
  $<TARGET_OBJECTS:tutti_preload> $<TARGET_OBJECTS:tutti_abi> $<TARGET_OBJECTS:tutti_extensions>
  $<TARGET_OBJECTS:tutti_cuda> $<TARGET_OBJECTS:tutti_nccl>)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(mpi PROPERTIES SOVERSION 12 LINK_DEPENDS ${exports})
target_link_libraries(mpi PRIVATE
  tutti_abi tutti_extensions tutti_os_interposers tutti_loader tutti_program)

# It has a C++ library of its own, out of reach of the program's: that may be another version, and
# may replace operator new.
target_link_options(mpi PRIVATE -static-libstdc++
  LINKER:--version-script=${exports},--gc-sections,--no-undefined,-Bsymbolic-functions)

# Debian's name for MPICH's library. It is empty, and keeps the real one from being loaded.
file(CONFIGURE OUTPUT empty.c CONTENT "")
add_library(mpich SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
set_target_properties(mpich PROPERTIES SOVERSION 12 UNITY_BUILD OFF)
target_link_options(mpich PRIVATE -nostdlib)

# Its constructor runs before any other, and leaves those of the program's libraries to the ranks.
add_library(tutti-first MODULE first.c)
set_target_properties(tutti-first PROPERTIES UNITY_BUILD OFF)
target_link_options(tutti-first PRIVATE -nostdlib LINKER:-z,initfirst)
add_dependencies(mpi tutti-first)
