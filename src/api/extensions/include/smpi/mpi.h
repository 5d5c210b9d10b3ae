/* MPI with the additions of SMPI, by the name that its programs include. */

#include "../mpi.h"
#include "macros.h"
