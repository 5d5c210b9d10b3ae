/* A fixed mix of computation, which compares one machine's core with another's. Its parts take
 * about as long as each other, and all stay in the core's own caches. */

enum { MIX_LENGTH = 4096, MIX_SAMPLES = 400 };

static double mix_field[2][MIX_LENGTH];
static unsigned mix_table[MIX_LENGTH];
static volatile double mix_result;

static void run_mix(void) {
  double sum = 0;
  unsigned state = 1;
  for (int i = 0; i < MIX_LENGTH; i++) {
    mix_field[0][i] = 1 + i % 7;
    mix_table[i] = state = state * 1664525U + 1013904223U;
  }

  /* A stencil, whose operations are independent. */
  for (int step = 0; step < 128; step++) {
    const double* from = mix_field[step % 2];
    double* to = mix_field[1 - step % 2];
    for (int i = 1; i < MIX_LENGTH - 1; i++)
      to[i] = 0.5 * from[i] + 0.25 * (from[i - 1] + from[i + 1]);
  }

  /* A sparse product, which gathers its operands and adds them in a chain. */
  for (unsigned step = 0; step < 96; step++) {
    for (int i = 0; i < MIX_LENGTH; i++)
      sum += mix_field[0][i] * mix_field[1][((mix_table[i] >> 16) + step) % MIX_LENGTH];
  }

  /* Divisions. */
  for (int step = 0; step < 64; step++) {
    for (int i = 0; i < MIX_LENGTH; i++)
      sum += 1 / (mix_field[0][i] + step + 1);
  }

  /* Integers, where each load waits for the one before. */
  for (unsigned step = 0; step < 32 * MIX_LENGTH; step++)
    state = (state ^ mix_table[(state >> 12) % MIX_LENGTH]) * 2654435761U + step;
  mix_result = sum + state;
}

/* The best of many short runs, since whatever else happens can only slow one down. */
static double time_mix(double (*now)(void)) {
  double least = 0;
  for (int sample = 0; sample < MIX_SAMPLES; sample++) {
    const double start = now();
    run_mix();
    const double seconds = now() - start;
    if (sample == 0 || seconds < least) least = seconds;
  }
  return least;
}
