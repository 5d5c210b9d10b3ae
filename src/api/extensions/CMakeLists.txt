tutti_layer(extensions USES abi os)
target_include_directories(tutti_extensions PRIVATE include)
# At -g1, gdb takes every function to return void, and cannot use tutti_rank().
target_compile_options(tutti_extensions PRIVATE -g0)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/*.h)
foreach(header ${headers})
  configure_file(${header} ${PROJECT_BINARY_DIR}/${header} COPYONLY)
endforeach()
