! Plays the scene that its argument names.
program scenes
  use mpi_f08
  implicit none
  character(len=20) :: scene
  integer, volatile :: rank
  integer, asynchronous :: total, table(4, 4)
  integer(8) :: before, after, rate
  type(MPI_Request) :: request
  real :: used

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call get_command_argument(1, scene)
  select case (scene)
  case ('sum')
    call MPI_Reduce(rank, total, 1, MPI_INTEGER, MPI_SUM, 0, MPI_COMM_WORLD)
    if (rank == 0) print '(i0)', total
  case ('pieces')
    write (*, '(i0)', advance='no') rank
    call MPI_Barrier(MPI_COMM_WORLD)
    write (*, '(1x,i0)') rank
  case ('clocks')
    call system_clock(before, rate)
    call sleep(1000)
    call system_clock(after)
    call cpu_time(used)
    print '(i0,1x,i0,1x,i0)', (after - before) / rate, int(MPI_Wtime()), int(used)
  case ('stop')
    call MPI_Finalize()
    if (rank == 1) stop 7
    print '(i0)', rank
    stop
  case ('bad_input')
    print '(a)', 'last words'
    call MPI_Barrier(MPI_COMM_WORLD)
    if (rank == 1) read (scene, *) total
    call MPI_Barrier(MPI_COMM_WORLD)
  case ('loop_until_killed')
    if (rank == 1) call sleep(1)
    if (rank == 1) call MPI_Abort(MPI_COMM_WORLD, 9)
    do while (rank == 0)
    end do
  case ('asynchronous')
    open (10, status='scratch', form='unformatted', asynchronous='yes')
    write (10, asynchronous='yes') rank
    rewind (10)
    read (10) total
    print '(i0)', total
  case ('sum_of_row')
    table = rank
    call MPI_Allreduce(MPI_IN_PLACE, table(2, :), 4, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
    if (rank == 0) print '(4(i0,:,1x))', sum(table, dim=2)
    call MPI_Barrier(MPI_COMM_WORLD)  ! The first rank to be refused ends the run.
    call MPI_Iallreduce(table(1, :), table(2, :), 4, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, request)
  end select
  call MPI_Finalize()
end program
