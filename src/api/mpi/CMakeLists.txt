tutti_layer(mpi USES base kernel coll exec trace)

# For the pragma that vectorises the built-in ops. It needs no OpenMP library.
target_compile_options(tutti_mpi PRIVATE -fopenmp-simd)
