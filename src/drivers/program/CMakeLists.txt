tutti_layer(program USES host mpi abi extensions report)
