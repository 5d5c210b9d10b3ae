tutti_layer(program USES base kernel exec scenario engine trace mpi abi os extensions observe
  report)
