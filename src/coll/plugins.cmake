# What a user's plugin is built with.

# A plugin shares C++ types with Tutti, so its version is a digest of the headers that declare them.
set(from_base ${PROJECT_SOURCE_DIR}/src/base/gpu_manner.hpp)
file(GLOB shared_headers CONFIGURE_DEPENDS language/*.hpp ${from_base})
foreach(name algorithm body choice parameter part restriction)
  list(APPEND shared_headers ${CMAKE_CURRENT_SOURCE_DIR}/registry/${name}.hpp)
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shared_headers})
foreach(file ${shared_headers})
  file(SHA256 ${file} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 digest ${digests})
string(SUBSTRING ${digest} 0 12 digest)

set(include_folder ${PROJECT_BINARY_DIR}/include/tutti)
file(CONFIGURE OUTPUT ${include_folder}/tutti_plugin_version.hpp CONTENT [[
#pragma once

namespace tutti::coll {
inline constexpr char plugin_version[] = "@PROJECT_VERSION@+@digest@";
}
]])
target_include_directories(tutti_coll PRIVATE ${include_folder})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_folder}/coll SYMBOLIC)
file(COPY ${from_base} DESTINATION ${include_folder}/base)

# libmpi exports no C++ symbols, so a plugin links what it uses of these.
set_target_properties(tutti_coll tutti_base PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/tutti)
configure_file(tutti-plugin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/tutti-plugin COPYONLY)

# So the linker drops what a plugin does not use, and with it the need for the XML library.
target_compile_options(tutti_coll PRIVATE -ffunction-sections -fdata-sections)
