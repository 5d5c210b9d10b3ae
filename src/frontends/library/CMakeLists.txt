tutti_layer(library USES base scenario loader os tools)

# Tutti for other people's C++. Only the class Scenario is exported.
add_library(simulator SHARED)
set_target_properties(simulator PROPERTIES
  OUTPUT_NAME tutti SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} LINKER_LANGUAGE CXX)
target_sources(simulator PRIVATE $<TARGET_OBJECTS:tutti_library>)
target_link_libraries(simulator PRIVATE tutti_library)
target_link_options(simulator PRIVATE LINKER:--exclude-libs=ALL,--gc-sections,--no-undefined)

configure_file(tutti.hpp ${PROJECT_BINARY_DIR}/include/tutti/tutti.hpp COPYONLY)
foreach(file options.hpp options.def)
  configure_file(../../scenario/${file} ${PROJECT_BINARY_DIR}/include/tutti/scenario/${file} COPYONLY)
endforeach()
