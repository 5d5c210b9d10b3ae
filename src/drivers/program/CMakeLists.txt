tutti_layer(program USES base machine kernel exec scenario engine trace mpi abi os extensions
  cuda nccl observe report estimate)
