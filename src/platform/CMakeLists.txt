find_package(pugixml REQUIRED)
set(pugixml pugixml::pugixml)
if(TARGET pugixml::static)
  set(pugixml pugixml::static)  # so that a user's program does not see it
endif()

tutti_layer(platform USES support LIBRARIES ${pugixml})

# toml++ is used as headers alone, and its speed does not matter.
set_source_files_properties(toml/parse.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS -O1)

tutti_embed(platform presets presets/*.toml)

# The file topologies/NAME.cpp defines read_NAME(), and topology_kinds() lists them all.
file(GLOB topologies CONFIGURE_DEPENDS topologies/*.cpp)
foreach(file ${topologies})
  cmake_path(GET file STEM stem)
  string(REPLACE _ - name ${stem})
  string(APPEND topology_declarations "Fabric read_${stem}(const FabricRequest& request);\n")
  string(APPEND topology_entries "      {\"${name}\", read_${stem}},\n")
endforeach()
configure_file(topologies/common/registry.cpp.in topology_registry.cpp @ONLY)
target_sources(tutti_platform PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/topology_registry.cpp)
