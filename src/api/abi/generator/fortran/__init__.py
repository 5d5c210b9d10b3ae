"""Derives Fortran's view of MPI from the table's C functions and constants."""
