/* spawning SCENE: rank 0 of the first world prints what it has learnt. A spawned rank runs this
 * program too, with the scene in which it was spawned. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char* program;
static int rank, size;

static MPI_Comm spawn(MPI_Comm comm, int count, char* scene, MPI_Info info) {
  MPI_Comm children;
  int codes[8] = {-1};
  MPI_Comm_spawn(program, (char*[]){scene, NULL}, count, info, 0, comm, &children, codes);
  if (codes[0] != MPI_SUCCESS) MPI_Abort(comm, 1);
  return children;
}

/* Parents come first in the merged communicator. */
static void merge(MPI_Comm parent) {
  MPI_Comm other =
      parent != MPI_COMM_NULL ? parent : spawn(MPI_COMM_WORLD, 3, "merge", MPI_INFO_NULL);
  MPI_Comm all;
  MPI_Intercomm_merge(other, parent != MPI_COMM_NULL, &all);
  int own[2] = {rank, size}, count, each[16];
  MPI_Comm_size(all, &count);
  MPI_Allreduce(MPI_IN_PLACE, &own[1], 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  MPI_Gather(own, 2, MPI_INT, each, 2, MPI_INT, 0, all);
  for (int i = 0; i < count && parent == MPI_COMM_NULL && rank == 0; i++)
    printf("%d/%d ", each[2 * i], each[2 * i + 1]);
  MPI_Comm_free(&all);
  MPI_Comm_disconnect(&other);
  MPI_Comm_get_parent(&other);
  if (other != MPI_COMM_NULL) MPI_Abort(MPI_COMM_WORLD, 1);
}

static void tell(MPI_Comm parent, const char* text) {
  MPI_Send(text, (int)strlen(text) + 1, MPI_CHAR, 0, 0, parent);
  MPI_Comm_disconnect(&parent);
}

static void hear(MPI_Comm children) {
  int count;
  MPI_Comm_remote_size(children, &count);
  for (int child = 0; child < count && rank == 0; child++) {
    char text[2048];
    MPI_Recv(text, sizeof text, MPI_CHAR, child, 0, children, MPI_STATUS_IGNORE);
    printf("%s ", text);
  }
  MPI_Comm_disconnect(&children);
}

static void several(MPI_Comm parent, const char* word) {
  if (parent != MPI_COMM_NULL) {
    int *number, found;
    char text[2048], folder[1024];
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &number, &found);
    sprintf(text, "%d:%s:%d", *number, word, strcmp(getcwd(folder, sizeof folder), "/") == 0);
    return tell(parent, text);
  }
  MPI_Info infos[2] = {MPI_INFO_NULL};
  MPI_Info_create(&infos[1]);
  MPI_Info_set(infos[1], "wdir", "/");
  MPI_Comm children;
  MPI_Comm_spawn_multiple(
      2, (char*[]){program, program},
      (char**[]){(char*[]){"several", "a", NULL}, (char*[]){"several", "b", NULL}}, (int[]){1, 2},
      infos, 0, MPI_COMM_WORLD, &children, MPI_ERRCODES_IGNORE);
  MPI_Info_free(&infos[1]);
  hear(children);
}

/* A name that was published before a rank existed, and its own child. */
static void descendants(MPI_Comm parent, const char* scene) {
  char port[MPI_MAX_PORT_NAME], found[MPI_MAX_PORT_NAME];
  if (parent == MPI_COMM_NULL) {
    MPI_Open_port(MPI_INFO_NULL, port);
    MPI_Publish_name("elder", MPI_INFO_NULL, port);
    MPI_Comm child = spawn(MPI_COMM_SELF, 1, "descendants", MPI_INFO_NULL), grandchild;
    MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &grandchild);
    hear(grandchild);
    MPI_Comm_disconnect(&child);
    return;
  }
  MPI_Comm other;
  if (strcmp(scene, "descendants") == 0) {
    other = spawn(MPI_COMM_SELF, 1, "descendants, last", MPI_INFO_NULL);
    MPI_Comm_disconnect(&other);
  } else {
    MPI_Lookup_name("elder", MPI_INFO_NULL, found);
    MPI_Comm_connect(found, MPI_INFO_NULL, 0, MPI_COMM_SELF, &other);
    tell(other, "hello");
  }
  MPI_Comm_disconnect(&parent);
}

/* The first child stays, while three others come and go. */
static void hosts(MPI_Comm parent) {
  char name[MPI_MAX_PROCESSOR_NAME];
  int length;
  MPI_Get_processor_name(name, &length);
  if (parent != MPI_COMM_NULL) return tell(parent, name);
  MPI_Comm first = spawn(MPI_COMM_WORLD, 1, "hosts", MPI_INFO_NULL);
  for (int round = 0; round < 3; round++) {
    hear(spawn(MPI_COMM_WORLD, 1, "hosts", MPI_INFO_NULL));
    usleep(1000);
  }
  hear(first);
}

/* Every rank gets the error, and the second time it ends the run. */
static void refused(const char* command, int count) {
  MPI_Comm children;
  int class;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  const int code = MPI_Comm_spawn(command, MPI_ARGV_NULL, count, MPI_INFO_NULL, 0, MPI_COMM_WORLD,
                                  &children, MPI_ERRCODES_IGNORE);
  MPI_Error_class(code, &class);
  if (class != MPI_ERR_SPAWN) MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank != 0) return;
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_spawn(command, MPI_ARGV_NULL, count, MPI_INFO_NULL, 0, MPI_COMM_SELF, &children,
                 MPI_ERRCODES_IGNORE);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm parent;
  MPI_Comm_get_parent(&parent);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  program = argv[0];
  if (strcmp(argv[1], "merge") == 0) merge(parent);
  if (strcmp(argv[1], "several") == 0) several(parent, argv[2]);
  if (strncmp(argv[1], "descendants", 11) == 0) descendants(parent, argv[1]);
  if (strcmp(argv[1], "hosts") == 0) hosts(parent);
  if (strcmp(argv[1], "refused") == 0) refused(argv[2], atoi(argv[3]));
  return MPI_Finalize();
}
