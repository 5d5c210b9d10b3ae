tutti_layer(overlay USES base EXCEPT /preload/)

# It is loaded into every process of a run, and so needs nothing but the C library.
file(GLOB preload CONFIGURE_DEPENDS preload/*.cpp)
add_library(tutti-overlay MODULE ${preload})
set_target_properties(tutti-overlay PROPERTIES UNITY_BUILD OFF)
target_include_directories(tutti-overlay PRIVATE ${PROJECT_BINARY_DIR}/layers/overlay)
target_compile_options(tutti-overlay PRIVATE
  -U_FORTIFY_SOURCE -fno-exceptions -fno-threadsafe-statics)
target_link_options(tutti-overlay PRIVATE
  -static-libstdc++ -static-libgcc
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/preload/exports.map
  LINKER:--as-needed,--no-undefined,--gc-sections,--exclude-libs=ALL,-Bsymbolic-functions)
