#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <mpi.h>

#include <cstdlib>
#include <new>

#include "api/abi/runtime.hpp"
#include "scripted_job.hpp"

namespace {

long allocations = 0;

}  // namespace

void* operator new(std::size_t bytes) {
  ++allocations;
  void* memory = std::malloc(bytes + 1);
  if (!memory) throw std::bad_alloc();
  return memory;
}

void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return std::malloc(bytes + 1);
}

void operator delete(void* memory) noexcept {
  std::free(memory);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

namespace tutti::abi {
namespace {

using testing::HasSubstr;

class Bindings : public testing::Test {
 protected:
  Bindings() {
    for (mpi::Process* process : {&other, &own}) {
      set_current(process);
      MPI_Init(nullptr, nullptr);
    }
  }
  ~Bindings() override {
    EXPECT_EQ(port.unreleased, 0);
    set_current(nullptr);
  }

  scripted::Port port;
  scripted::Job job{2, port};
  mpi::Process other{job, 0};
  mpi::Process own{job, 1};
  int values[4] = {};
};

TEST_F(Bindings, ARankIsSmall) {
  EXPECT_LE(sizeof(mpi::Process) + sizeof(mpi::Communicator), 128);
}

TEST_F(Bindings, SteadyMessagingAllocatesNothing) {
  const auto exchange = [&] {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Send(values, 4, MPI_INT, 0, 0, MPI_COMM_WORLD);
    MPI_Recv(values, 4, MPI_INT, 0, 0, MPI_COMM_WORLD, statuses);
    MPI_Irecv(values, 2, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(values + 2, 2, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, statuses);
  };
  exchange();
  const long before = allocations;
  exchange();
  EXPECT_EQ(allocations, before);
  EXPECT_EQ(port.finishes, 6);
}

TEST_F(Bindings, OnlyCallsThatCommunicateEnterTheKernel) {
  port.entered = port.left = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, values);
  EXPECT_EQ(port.entered, 0);
  PMPI_Ssend_c(values, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  EXPECT_EQ(function_name(port.site.function), "MPI_Ssend_c");

  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  EXPECT_EQ(MPI_Send(values, 1, MPI_INT, 2, 0, MPI_COMM_WORLD), MPI_ERR_RANK);
  EXPECT_EQ(port.entered, 2);
  EXPECT_EQ(port.left, 2);
}

TEST_F(Bindings, SizesPassFourGigabytes) {
  constexpr MPI_Count count = 3'000'000'000;
  MPI_Send_c(values, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
  EXPECT_EQ(port.last_send.data.bytes, 8 * count);

  port.outcome.bytes = 8 * count;
  MPI_Status status;
  MPI_Count received = 0;
  MPI_Recv_c(values, count + 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &status);
  MPI_Get_count_c(&status, MPI_DOUBLE, &received);
  EXPECT_EQ(received, count);
}

TEST_F(Bindings, AHandleIsGoodOnlyInItsOwnRank) {
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Comm_group(MPI_COMM_WORLD, &group);
  set_current(&other);
  EXPECT_EQ(MPI_Group_size(group, values), MPI_ERR_GROUP);
  EXPECT_THAT(job.failure, HasSubstr("rank 0: MPI_Group_size: group is"));
  set_current(&own);
  EXPECT_EQ(MPI_Group_free(&group), MPI_SUCCESS);
}

TEST_F(Bindings, ATruncatedReceiveGivesItsStatusAndFreesItsRequest) {
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  port.outcome = {.source = 0, .tag = 5, .bytes = 100};
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Status status;
  MPI_Irecv(values, 4, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
  EXPECT_EQ(MPI_Wait(&request, &status), MPI_ERR_TRUNCATE);
  EXPECT_EQ(request, MPI_REQUEST_NULL);
  EXPECT_EQ(status.MPI_TAG, 5);
}

TEST_F(Bindings, AKeyvalOutlivesItsHandleAndACallbacksErrorIsPassedOn) {
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  const auto erase = [](MPI_Comm, int, void* value, void*) { return *static_cast<int*>(value); };
  int keyval = 0;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, erase, &keyval, nullptr);
  MPI_Comm_set_attr(MPI_COMM_WORLD, keyval, values);
  const int kept = keyval;
  MPI_Comm_free_keyval(&keyval);

  values[0] = MPI_ERR_OTHER;
  EXPECT_EQ(MPI_Comm_delete_attr(MPI_COMM_WORLD, kept), MPI_ERR_OTHER);
  values[0] = MPI_SUCCESS;
  EXPECT_EQ(MPI_Comm_delete_attr(MPI_COMM_WORLD, kept), MPI_SUCCESS);
  EXPECT_EQ(MPI_Comm_delete_attr(MPI_COMM_WORLD, kept), MPI_ERR_KEYVAL);
}

TEST_F(Bindings, AMissingFunctionSaysSo) {
  EXPECT_EQ(MPIX_Comm_revoke(MPI_COMM_WORLD), MPI_ERR_UNSUPPORTED_OPERATION);
  EXPECT_THAT(job.failure, HasSubstr("MPIX_Comm_revoke: Tutti does not implement"));
}

}  // namespace
}  // namespace tutti::abi
