/* errands [VERB NAME]...: rank 0 does each errand, and sleeps for as many seconds as they find.
 *   read FILE: the number in it, if it exists     write FILE: writes the rank count
 *   append FILE: adds the rank count              size FILE: its size, without opening it
 *   list FOLDER: the number of its entries        variable NAME: the number in it
 *   load LIBRARY: its `int seconds`               mpi-write FILE: as write, through MPI */
#include <dirent.h>
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int number_in(const char* name) {
  int number = 0;
  FILE* file = fopen(name, "r");
  if (file && (fscanf(file, "%d", &number) != 1 || fclose(file) != 0)) exit(1);
  return number;
}

static void print_to(const char* name, const char* mode, int number) {
  FILE* file = fopen(name, mode);
  if (!file || fprintf(file, "%d\n", number) < 0 || fclose(file) != 0) exit(1);
}

static void write_through_mpi(const char* name, int number) {
  char text[16];
  MPI_File file;
  if (MPI_File_open(MPI_COMM_SELF, name, MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file))
    exit(1);
  MPI_File_write(file, text, sprintf(text, "%d\n", number), MPI_CHAR, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
}

static int entries_in(const char* name) {
  int entries = 0;
  DIR* folder = opendir(name);
  for (struct dirent* entry; (entry = readdir(folder));)
    entries += entry->d_name[0] != '.';
  closedir(folder);
  return entries;
}

static int errand(const char* verb, const char* name, int ranks) {
  struct stat status;
  if (!strcmp(verb, "read")) return number_in(name);
  if (!strcmp(verb, "list")) return entries_in(name);
  if (!strcmp(verb, "size")) return stat(name, &status) == 0 ? (int)status.st_size : 0;
  if (!strcmp(verb, "variable")) return getenv(name) ? atoi(getenv(name)) : 0;
#ifdef LOADS
  if (!strcmp(verb, "load")) return *(int*)dlsym(dlopen(name, RTLD_NOW), "seconds");
#endif
  if (!strcmp(verb, "write")) print_to(name, "w", ranks);
  if (!strcmp(verb, "append")) print_to(name, "a", ranks);
  if (!strcmp(verb, "mpi-write")) write_through_mpi(name, ranks);
  return 0;
}

int main(int argc, char** argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int word = 1; rank == 0 && word + 1 < argc; word += 2)
    sleep(errand(argv[word], argv[word + 1], ranks));
  MPI_Finalize();
}
