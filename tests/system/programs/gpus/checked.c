/* checked [spoil]: checks all-reduces of every type and op as nccl-tests does, with kernels of the
 * same names. Prints the wrong elements of each. To spoil them, a rank adds a neighbour's input. */
#include <stdint.h>

#include "job.h"
#include "kernels.h"

static const char* types[] = {"signed char", "unsigned char", "int",           "unsigned int",
                              "long",        "unsigned long", "__half",        "float",
                              "double",      "__nv_bfloat16", "__nv_fp8_e4m3", "__nv_fp8_e5m2"};
static const char* bits[] = {0, "unsigned char", "unsigned short", 0, "unsigned int", 0, 0,
                             0, "unsigned long"};
static const int sizes[] = {1, 1, 4, 4, 8, 8, 2, 4, 8, 2, 1, 1};
static const char* ops[] = {"Sum", "Prod", "Max", "Min", "Avg", "PreMulSum"};

/* The numbers 1 and 2 in each type. */
static const uint64_t factors[][2] = {{1, 2},
                                      {1, 2},
                                      {1, 2},
                                      {1, 2},
                                      {1, 2},
                                      {1, 2},
                                      {0x3C00, 0x4000},
                                      {0x3F800000, 0x40000000},
                                      {0x3FF0000000000000, 0x4000000000000000},
                                      {0x3F80, 0x4000},
                                      {0x38, 0x40},
                                      {0x3C, 0x40}};

static void run(const char* format, const char* type, const char* op, void** arguments) {
  static char stubs[256], *stub = stubs;
  char name[200];
  snprintf(name, sizeof name, format, type, op);
  register_kernel(++stub, name);
  OK(launch(stub, 1, arguments, 0));
}

int main(int argc, char** argv) {
  (void)argv;
  start_job(1);
  void *in, *out, *expected;
  long count = 500, first = 3, seed = 9, *wrong;
  int as = argc > 1 && rank == 1 ? 2 : rank;
  OK(cudaMalloc(&in, 8 * count));
  OK(cudaMalloc(&out, 8 * count));
  OK(cudaMalloc(&expected, 8 * count));
  OK(cudaMallocHost((void**)&wrong, sizeof *wrong));
  for (int type = 0; type < ncclNumTypes; ++type) {
    for (int op = 0; op <= ncclNumOps; ++op) {
      unsigned tolerance = op == ncclAvg && type >= ncclHalf ? 2 : 0;
      run("void prepareInput2<%1$s, Reduce%2$s>(%1$s*, long, Reduce%2$s, int, int, unsigned long, "
          "long)",
          types[type], ops[op], (void*[]){&in, &count, &op, &ranks, &as, &seed, &first});
      run("void prepareExpected2<%1$s, Reduce%2$s>(%1$s*, long, Reduce%2$s, int, unsigned long, "
          "long)",
          types[type], ops[op], (void*[]){&expected, &count, &op, &ranks, &seed, &first});
      ncclRedOp_t used = op;
      if (op == ncclNumOps)
        OK(ncclRedOpCreatePreMulSum(&used, (void*)&factors[type][rank % 2], type,
                                    ncclScalarHostImmediate, comms[0]));
      OK(ncclAllReduce(in, out, count, type, used, comms[0], streams[0]));
      *wrong = 0;
      run("void verifyPrepared<%1$s>(%1$s const*, %1$s const*, long, unsigned int, long*)",
          bits[sizes[type]], "", (void*[]){&out, &expected, &count, &tolerance, &wrong});
      OK(cudaDeviceSynchronize());
      if (rank == 0) printf("%ld\n", *wrong);
    }
  }
  return end_job();
}
