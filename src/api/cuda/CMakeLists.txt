tutti_layer(cuda USES base machine kernel exec model mpi abi os)

# Makes the table of a layer's functions from its headers, and gives programs the public ones.
function(gpu_interface layer)
  set(table ${CMAKE_CURRENT_BINARY_DIR}/generated/${layer}_functions.hpp)
  add_custom_command(OUTPUT ${table}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/generate_interface.py ${layer} ${ARGN}
            --table ${table}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/generate_interface.py ${ARGN})
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/generated)
  target_sources(tutti_${layer} PRIVATE ${table})
  target_include_directories(tutti_${layer} PUBLIC include ${CMAKE_CURRENT_BINARY_DIR}/generated)
  set(interface ${ARGN} PARENT_SCOPE)

  # In a folder of their own, since they must not hide the real ones.
  file(GLOB public RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/include include/*.h)
  foreach(header ${public})
    configure_file(include/${header} ${PROJECT_BINARY_DIR}/include/cuda/${header} COPYONLY)
  endforeach()
endfunction()

# gpu_library(LAYER NAME VERSION [FUNCTION=TARGET...]): it jumps to the layer's code in libmpi.
function(gpu_library layer name version)
  set(file lib${name}.so.${version})
  add_custom_command(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${file}.c
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/generate_interface.py ${layer}
            ${interface} --lacking lacking.txt --jumps ${CMAKE_CURRENT_BINARY_DIR}/${file}.c
            --instead ${ARGN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/generate_interface.py ${interface} lacking.txt)
  add_library(${file} SHARED ${CMAKE_CURRENT_BINARY_DIR}/${file}.c)
  name_library(${file} ${file})
  set_target_properties(${file} PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(${file} PRIVATE mpi)
  target_link_options(${file} PRIVATE -nostdlib LINKER:--no-undefined)
  file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  file(CREATE_LINK ${file} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/lib${name}.so SYMBOLIC)
endfunction()

gpu_interface(cuda include/cuda_runtime_api.h private/cuda_undeclared.h)
target_include_directories(tutti_cuda PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/private)

gpu_library(cuda cudart 12 cudaRuntimeGetVersion=cudaRuntimeGetVersion_12 cudaGetDeviceProperties=)
gpu_library(cuda cudart 13)
foreach(file libcudart.so.12 libcudart.so.13)
  # Each symbol has the file's name as its version.
  file(CONFIGURE OUTPUT ${file}.map CONTENT "${file} { global: *cuda*; local: *; };\n")
  target_link_options(${file} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/${file}.map)
endforeach()
