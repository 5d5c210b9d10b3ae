/* A library with every kind of state. Built twice: as NAME=linked and as NAME=opened. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "library.h"

#ifndef THREAD_BYTES
#define THREAD_BYTES 8
#endif

#define QUOTE(word) #word
#define TEXT(word) QUOTE(word)

static int count = 5;
static int* heap;
static int constructions;
static int forks;
static __thread int* pointer_of_thread = &count;
static __thread char bytes_of_thread[THREAD_BYTES];

static void say_goodbye(void) {
  printf("%d %s handler\n", own_rank, TEXT(NAME));
}

static void count_fork(void) {
  ++forks;
}

__attribute__((constructor)) static void construct(void) {
  ++constructions;
  heap = calloc(1, sizeof *heap);
  atexit(say_goodbye);
  pthread_atfork(count_fork, NULL, NULL);
}

__attribute__((destructor)) static void destruct(void) {
  printf("%d %s destructor\n", own_rank, TEXT(NAME));
}

static struct State add(int amount) {
  *heap += amount;
  *pointer_of_thread += amount;
  bytes_of_thread[THREAD_BYTES - 1] += (char)amount;
  return (struct State){constructions, forks, count, *heap, bytes_of_thread[THREAD_BYTES - 1]};
}

static int finds_itself(void) {
  Dl_info place;
  return dlsym(RTLD_DEFAULT, TEXT(NAME)) == &NAME && dlsym(RTLD_NEXT, TEXT(NAME)) == NULL &&
         dladdr(&NAME, &place) && place.dli_saddr == &NAME;
}

static void set_alarm(int seconds) {
  alarm(seconds);
}

static int has_status(void) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/status", getpid());
  FILE* const file = fopen(path, "r");
  return file != NULL && fclose(file) == 0;
}

struct Library NAME = {add, finds_itself, set_alarm, has_status, &count, &own_rank};
