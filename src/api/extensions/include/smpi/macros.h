/* What SimGrid's SMPI adds to MPI, in the terms of tutti.h. */

#ifndef SMPI_H
#define SMPI_H

#include <stdlib.h>

#include "../tutti.h"

#define smpi_execute_flops tutti_compute_flops
#define smpi_execute_flops_benched tutti_compute_flops
#define smpi_execute tutti_compute_real_seconds
#define smpi_execute_benched tutti_compute_seconds
#define smpi_bench_end tutti_pause_measuring
#define smpi_bench_begin tutti_resume_measuring

#define SMPI_SAMPLE_FLOPS(flops) for (tutti_compute_flops(flops); 0;)
#define SMPI_SAMPLE_DELAY(seconds) for (tutti_compute_real_seconds(seconds); 0;)

#define SMPI_SAMPLE_LOCAL TUTTI_SAMPLE_LOCAL
#define SMPI_SAMPLE_GLOBAL TUTTI_SAMPLE_GLOBAL
#define SMPI_SAMPLE_LOCAL_TAG(init, condition, step, most, error, tag) \
  TUTTI_SAMPLE_LOOP(0, tag, init, condition, step, most, error)
#define SMPI_SAMPLE_GLOBAL_TAG(init, condition, step, most, error, tag) \
  TUTTI_SAMPLE_LOOP(1, tag, init, condition, step, most, error)

#define SMPI_SHARED_MALLOC TUTTI_SHARED_MALLOC
#define SMPI_PARTIAL_SHARED_MALLOC tutti_partial_shared_malloc
#define SMPI_SHARED_FREE free

#define SMPI_SHARED_CALL(function, key, ...)                           \
  (tutti_has_remembered(#function, key) ? tutti_recall(#function, key) \
                                        : tutti_remember(#function, key, function(__VA_ARGS__)))

#endif
