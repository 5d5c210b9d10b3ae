/* smpicc puts this in front of each source, since programs written for SMPI count on it. */

#if !defined(TUTTI_SMPI_PRELUDE_H) && !defined(__ASSEMBLER__)
#define TUTTI_SMPI_PRELUDE_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "macros.h"

/* Programs seed their random numbers and name their files by it. */
#define getpid() tutti_pretended_pid()

#endif
