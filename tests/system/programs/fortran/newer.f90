! What the modules of Open MPI, and of MPICH from 4.2 on, have under names of their own.
include 'checks.f90'

subroutine with_f08(rank, n)
  use mpi_f08
  use checks
  implicit none
  integer :: rank, n, total, bytes, keyval
  integer(MPI_ADDRESS_KIND) :: value
  type(MPI_Comm) :: copy
  type(MPI_Status) :: status
  logical :: found
  character(len=MPI_MAX_OBJECT_NAME) :: name

  call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, keyval, 0_8)
  call MPI_Comm_set_attr(MPI_COMM_WORLD, keyval, -5_8)
  call MPI_Comm_dup(MPI_COMM_WORLD, copy)
  call MPI_Comm_get_attr(copy, keyval, value, found)
  call check(found .and. value == -5 .and. copy /= MPI_COMM_WORLD, 'attribute')
  total = rank
  call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, copy)
  call check(total == n * (n - 1) / 2, 'sum')
  call MPI_Sendrecv_replace(total, 1, MPI_INTEGER, rank, 3, MPI_ANY_SOURCE, 3, copy, status)
  call check(status%MPI_SOURCE == rank .and. status%MPI_TAG == 3, 'status')
  call MPI_Comm_free(copy)
  call check(copy == MPI_COMM_NULL, 'null')
  call MPI_Comm_get_name(MPI_COMM_SELF, name, bytes)
  call check(name == 'MPI_COMM_SELF', 'name')
end subroutine

program newer
  use, intrinsic :: iso_c_binding
  use mpi
  use checks
  implicit none
  integer :: rank, n, bytes, window, e
  integer, pointer :: number
  complex(8) :: pairs(2)
  type(c_ptr) :: memory

  call MPI_Init(e)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, e)
  call MPI_Comm_size(MPI_COMM_WORLD, n, e)
  call MPI_Sizeof(pairs, bytes, e)
  call check(bytes == 16, 'size of an array')
  call MPI_Sizeof(rank, bytes, e)
  call check(bytes == 4, 'size of a scalar')

  call MPI_Win_allocate(4_8, 4, MPI_INFO_NULL, MPI_COMM_WORLD, memory, window, e)
  call c_f_pointer(memory, number)
  call MPI_Win_fence(MPI_MODE_NOPRECEDE, window, e)
  call MPI_Put(rank, 1, MPI_INTEGER, mod(rank + 1, n), 0_8, 1, MPI_INTEGER, window, e)
  call MPI_Win_fence(MPI_MODE_NOSUCCEED, window, e)
  call check(number == mod(rank + n - 1, n), 'window')
  call MPI_Win_free(window, e)

  call with_f08(rank, n)
  call MPI_Finalize(e)
  if (rank == 0) print '(a)', 'ok'
end program
