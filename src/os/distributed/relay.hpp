#pragma once

// A distributed run is a real MPI job. Each of its processes is a worker, and becomes a relay with
// a child: the agent, which starts that worker's ranks. The first has the coordinator as a child
// too.
//
//     coordinator -- relay 0 ==== real MPI ==== relay N -- agent -- ranks
//
// The real library has a process to itself, since it has the same symbols as Tutti's, and may not
// survive a fork.

namespace tutti::os {

struct JoinedJob {
  int link = -1;  // a descriptor, which stays open when a program starts
  int workers = 0;
};

// Returns only in the process that is to be the coordinator. Throws InputError.
JoinedJob join_real_job();

}  // namespace tutti::os
