tutti_layer(nccl USES base kernel coll exec mpi abi os cuda)
gpu_interface(nccl include/nccl.h)
gpu_library(nccl nccl 2)
