tutti_layer(cli USES base machine coll model scenario toml smpi loader trace os observe overlay
  report tools calibrate pmpi deploy EXCEPT /main.cpp)
target_compile_definitions(tutti_cli PRIVATE TUTTI_VERSION="${PROJECT_VERSION}")
# The option parser is slow to optimise fully; not optimised at all, it adds 4 ms to every run.
target_compile_options(tutti_cli PRIVATE -O1)

include(compat/names.cmake)

add_executable(tutti main.cpp)
target_link_libraries(tutti PRIVATE tutti_cli)
# It is on the way to every run, and so starts sooner.
target_link_options(tutti PRIVATE -static-libstdc++)
add_dependencies(tutti mpi mpich mpifort tutti-dispatch tutti-openmp tutti-overlay)
add_dependencies(tutti tutti-deployed)
add_dependencies(tutti tutti-record)
