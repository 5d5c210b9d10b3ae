/* Ways to simulate a program that is too large or too slow for this machine. They give up the
 * program's results, and keep its times. See docs/scaling-up.md. */

#ifndef TUTTI_H
#define TUTTI_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Memory whose content means nothing. Messages from or to it take their time, but are not copied.
 * free() gives it back. */
#define TUTTI_SHARED_MALLOC(size) tutti_shared_malloc(size, __FILE__, __LINE__)
void* tutti_shared_malloc(size_t size, const char* file, int line);

/* `offsets` has so many increasing pairs [start, stop). Those ranges are shared; the rest is real.
 */
void* tutti_partial_shared_malloc(size_t size, const size_t* offsets, int pairs);

/* A pointer that is kept for all ranks of one process: null until it has been remembered. */
int tutti_has_remembered(const char* scope, const char* key);
void* tutti_recall(const char* scope, const char* key);
void* tutti_remember(const char* scope, const char* key, void* pointer);

/* Computation that is charged without being done. */
void tutti_compute_flops(double flops);
void tutti_compute_seconds(double seconds);      /* on a free core of the simulated host */
void tutti_compute_real_seconds(double seconds); /* as if measured on this machine */

/* What the program does between these two is not charged. A call that communicates resumes too. */
void tutti_pause_measuring(void);
void tutti_resume_measuring(void);

/* In place of for (init; condition; step). It runs at most `most` iterations, or fewer once their
 * mean has a relative standard error below `error`, and charges that mean for every iteration. Its
 * figures last from one run of the loop to the next: each rank's own, or pooled over all ranks. */
#define TUTTI_SAMPLE_LOCAL(init, condition, step, most, error) \
  TUTTI_SAMPLE_LOOP(0, "", init, condition, step, most, error)
#define TUTTI_SAMPLE_GLOBAL(init, condition, step, most, error) \
  TUTTI_SAMPLE_LOOP(1, "", init, condition, step, most, error)

/* The same, with separate figures for each `tag`. The header runs twice: first alone, to count. */
#define TUTTI_SAMPLE_LOOP(pooled, tag, init, condition, step, most, error)                   \
  for (struct tutti_sample tutti_sample_ =                                                   \
           tutti_sample_begin(pooled, __FILE__, __LINE__, tag, most, error);                 \
       tutti_sample_next_pass(&tutti_sample_);)                                              \
    for (init; (condition) && (tutti_sample_.pass == 1 ? ++tutti_sample_.iterations > 0      \
                                                       : tutti_sample_more(&tutti_sample_)); \
         step)                                                                               \
      if (tutti_sample_.pass == 1) {                                                         \
      } else

/* The workings of that macro. */
struct tutti_sample {
  void* figures;
  int most;
  int pass;
  double error;
  double started;
  size_t iterations;
};
struct tutti_sample tutti_sample_begin(int pooled, const char* file, int line, const char* tag,
                                       int most, double error);
int tutti_sample_next_pass(struct tutti_sample* sample);
int tutti_sample_more(struct tutti_sample* sample);

/* The running rank, or -1. A debugger can read it without a call:
 * break solve if (int) tutti_running_rank == 3 */
int tutti_rank(void);

/* What getpid() gives under smpicc: the rank plus one. */
int tutti_pretended_pid(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
