! OpenMP from Fortran. Prints the team's size, a sum, and what locks and a common block have kept.
program constructs
  use mpi
  use omp_lib
  implicit none
  integer :: error, level, rank, i, size, chunk, locked = 0, kept = 0, own
  integer(omp_sched_kind) :: kind
  integer(omp_lock_kind) :: lock
  integer(omp_nest_lock_kind) :: nestable
  real(8) :: total, values(100)
  character(8) :: text
  common /private/ own
  !$omp threadprivate(/private/)

  call MPI_Init_thread(MPI_THREAD_FUNNELED, level, error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call omp_set_num_threads(5_8)
  call omp_set_schedule(omp_sched_guided, 3)
  call omp_get_schedule(kind, chunk)
  call omp_init_lock(lock)
  call omp_init_nest_lock(nestable)
  total = 0
  own = 10 * rank
  !$omp parallel copyin(/private/) private(text)
  own = own + omp_get_thread_num()
  !$omp workshare
  values = 2
  !$omp end workshare
  !$omp do schedule(runtime) reduction(+:total)
  do i = 1, 100
    write (text, '(i8)') i
    call omp_set_lock(lock)
    call omp_set_nest_lock(nestable)
    locked = locked + omp_test_nest_lock(nestable)
    call omp_unset_nest_lock(nestable)
    call omp_unset_nest_lock(nestable)
    call omp_unset_lock(lock)
    total = total + values(i) * len_trim(adjustl(text))
  end do
  !$omp single
  size = omp_get_num_threads()
  !$omp end single
  !$omp end parallel
  call MPI_Barrier(MPI_COMM_WORLD, error)
  !$omp parallel reduction(+:kept)
  kept = kept + own
  !$omp end parallel
  if (rank == 1) print '(i0, 5(1x, i0))', size, kind, chunk, nint(total), locked, kept
  call MPI_Finalize(error)
end program
