tutti_layer(nccl USES base kernel coll exec mpi abi cuda)
gpu_interface(nccl include/nccl.h)
gpu_library(nccl nccl 2)
