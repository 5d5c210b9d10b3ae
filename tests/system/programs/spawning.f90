! Spawns itself with two lists of arguments, and with none. The children tell what they were given.
program spawning
  use mpi
  implicit none
  character(len=4096) :: commands(2)
  character(len=8) :: arguments(2, 3), words(2)
  integer :: parent, children, child, error

  call MPI_Init(error)
  call MPI_Comm_get_parent(parent, error)
  if (parent /= MPI_COMM_NULL) then
    call get_command_argument(1, words(1))
    call get_command_argument(2, words(2))
    call MPI_Send(words, 16, MPI_CHARACTER, 0, 0, parent, error)
    call MPI_Comm_disconnect(parent, error)
  else
    call get_command_argument(0, commands(1))
    commands(2) = commands(1)
    arguments = reshape([character(len=8) :: 'one', 'three', 'two', ' ', ' ', ' '], [2, 3])
    call MPI_Comm_spawn_multiple(2, commands, arguments, [1, 1], [MPI_INFO_NULL, MPI_INFO_NULL], &
                                 0, MPI_COMM_WORLD, children, MPI_ERRCODES_IGNORE, error)
    call hear(2)
    call MPI_Comm_spawn(commands(1), MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &
                        children, MPI_ERRCODES_IGNORE, error)
    call hear(1)
  end if
  call MPI_Finalize(error)

contains

  subroutine hear(count)
    integer, intent(in) :: count
    do child = 0, count - 1
      call MPI_Recv(words, 16, MPI_CHARACTER, child, 0, children, MPI_STATUS_IGNORE, error)
      print '(5a)', '[', trim(words(1)), ',', trim(words(2)), ']'
    end do
    call MPI_Comm_disconnect(children, error)
  end subroutine
end program
