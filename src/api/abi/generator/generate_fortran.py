"""Generates mpif.h, the sources of the Fortran modules, and their bindings from the tables."""

import argparse
import sys
from pathlib import Path

from fortran.constants import write_integer_handles, write_numbers, write_typed_handles
from fortran.glue import as_in_mpich, write_glue
from fortran.interfaces import write_f08_interfaces, write_mpi_interfaces
from fortran.procedures import HANDLES, read_procedures
from fortran.template import expand
from generate import TABLES, save
from table import TableError, read_table

# What MPI_Sizeof takes, after the name that MPICH gives each.
SIZED_TYPES = ["character character", "logical logical",
               *(f"xint{8 * kind} integer({kind})" for kind in (1, 2, 4, 8, 16)),
               *(f"x{name}{8 * kind} {name}({kind})"
                 for name in ("real", "complex") for kind in (4, 8, 10, 16))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--header", type=Path, required=True, help="write mpif.h here")
    parser.add_argument("--sources", type=Path, required=True, help="write the rest in this folder")
    options = parser.parse_args()

    try:
        table = read_table(TABLES)
        procedures = read_procedures(table, TABLES / "fortran" / "keywords.txt")
    except TableError as error:
        sys.exit(str(error))
    parts = {
        "HANDLE_TYPES": [f"{name} {name.partition('_')[2]}" for name in HANDLES],
        "SIZED_TYPES": SIZED_TYPES,
        "NUMBERS": write_numbers(table, (TABLES / "mpi.h.in").read_text(encoding="utf-8")),
        "INTEGER_HANDLES": write_integer_handles(table),
        "TYPED_HANDLES": write_typed_handles(table),
        "MPI_INTERFACES": write_mpi_interfaces(procedures),
        "F08_INTERFACES": write_f08_interfaces(procedures),
    }

    def fill(name: str) -> str:
        return expand((TABLES / "fortran" / f"{name}.in").read_text(encoding="utf-8"), parts)

    parts["COMMON_BLOCKS"] = fill("common_blocks.h").splitlines()
    save(options.header, fill("mpif.h"))
    modules = [fill(name) for name in ("types.f90", "callbacks.f90", "mpi_f08.f90", "mpi.f90")]
    save(options.sources / "modules.f90", "\n".join(modules))
    save(options.sources / "mpich_modules.f90", fill("mpich_modules.f90"))
    save(options.sources / "glue.cpp", write_glue(procedures, as_in_mpich))


if __name__ == "__main__":
    main()
