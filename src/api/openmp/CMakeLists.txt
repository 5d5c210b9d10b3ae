tutti_layer(openmp USES base os)

# Ranks on fibers have this library preloaded. Under the name of GCC's, it keeps that one from being
# loaded, whose constructor would bind the whole run to real cores.
add_library(tutti-openmp SHARED $<TARGET_OBJECTS:tutti_openmp>)
set(versions ${CMAKE_CURRENT_SOURCE_DIR}/versions.map)
set_target_properties(tutti-openmp PROPERTIES
  LINKER_LANGUAGE CXX NO_SONAME ON LINK_DEPENDS ${versions})
target_link_options(tutti-openmp PRIVATE -static-libstdc++
  LINKER:-soname,libgomp.so.1,--version-script=${versions},--gc-sections,--exclude-libs,ALL
  LINKER:-Bsymbolic-functions)
