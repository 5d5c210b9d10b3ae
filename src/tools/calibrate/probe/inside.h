/* The inside of this node, as Linux describes it. */

enum { MOST_CPUS = 4096 };

/* The number at the start of a file under /sys/devices/system, or -1. A list of CPUs starts with
 * its lowest, and so names its group. */
static long system_number(const char* format, int index, int detail) {
  char name[64], path[128];
  long number = -1;
  snprintf(name, sizeof name, format, index, detail);
  snprintf(path, sizeof path, "/sys/devices/system/%s", name);
  FILE* file = fopen(path, "r");
  if (!file) return -1;
  if (fscanf(file, "%ld", &number) != 1) number = -1;
  fclose(file);
  return number;
}

/* Whether this CPU is the first hardware thread of a core. */
static int starts_core(int cpu) {
  return system_number("cpu/cpu%d/topology/thread_siblings_list", cpu, 0) == cpu;
}

static int cores_at_cache(int index) {
  int cores = 0;
  for (int cpu = 0; cpu < MOST_CPUS; cpu++)
    cores += system_number("cpu/cpu%d/cache/index%d/shared_cpu_list", cpu, index) == 0 &&
             starts_core(cpu);
  return cores;
}

/* Gives the number of cores, or 0 if the system does not tell. */
static int print_inside(void) {
  int cores = 0, sockets = 0, domains = 0;
  for (int cpu = 0; cpu < MOST_CPUS; cpu++) {
    cores += starts_core(cpu);
    sockets += system_number("cpu/cpu%d/topology/core_siblings_list", cpu, 0) == cpu;
    domains += system_number("node/node%d/cpulist", cpu, 0) >= 0;
  }
  if (cores == 0 || sockets == 0) return 0;
  if (domains < sockets || domains % sockets != 0) domains = sockets;
  printf("cores %d\nsockets %d\nnuma_domains %d\n", cores, sockets, domains);

  long cache = 0, kibibytes;
  int sharing = 0;
  for (int index = 0; (kibibytes = system_number("cpu/cpu%d/cache/index%d/size", 0, index)) > 0;
       index++) {
    sharing = cores_at_cache(index);
    if (sharing > 0) cache += kibibytes * 1024 / sharing;
  }
  if (sharing > 0) printf("cores_per_cache %d\ncache %ld\n", sharing, cache);
  return cores;
}
