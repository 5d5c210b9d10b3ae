tutti_layer(machine USES base)

# The file topologies/NAME.cpp defines read_NAME(), and topology_kinds() lists them all.
file(GLOB topologies CONFIGURE_DEPENDS topologies/*.cpp)
foreach(file ${topologies})
  cmake_path(GET file STEM stem)
  string(REGEX REPLACE _plus$ + name ${stem})
  string(REPLACE _ - name ${name})
  string(APPEND topology_declarations "Fabric read_${stem}(const FabricRequest& request);\n")
  string(APPEND topology_entries "      {\"${name}\", read_${stem}},\n")
endforeach()
configure_file(topologies/common/registry.cpp.in topology_registry.cpp @ONLY)
target_sources(tutti_machine PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/topology_registry.cpp)
