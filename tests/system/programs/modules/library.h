#pragma once

struct State {
  int constructions;
  int forks;
  int in_variable;
  int on_heap;
  int in_thread;
};

struct Library {
  struct State (*add)(int amount);
  int (*finds_itself)(void);
  void (*set_alarm)(int seconds);
  int (*has_status)(void);
  int* count;
  int* rank;
};

extern struct Library linked, opened;
extern int own_rank; /* the program's */
