"""Generates the mpi.h and the bindings of an ABI that is translated to MPICH's."""

import argparse
from pathlib import Path

from abi import read_abi
from fortran.open_mpi import write_open_mpi_glue, write_open_mpi_modules
from fortran.procedures import read_procedures
from generate import TABLES, read_template, save
from table import read_table
from translation import write_translated_bindings, write_translated_header, write_values


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abi", help="a folder of table/abis")
    parser.add_argument("--header", type=Path, required=True, help="write mpi.h here")
    parser.add_argument("--sources", type=Path, required=True, help="write the C++ in this folder")
    parser.add_argument("--fortran", action="store_true", help="write Open MPI's Fortran library")
    options = parser.parse_args()

    folder = TABLES / "abis" / options.abi
    table = read_table(TABLES)
    abi = read_abi(table, folder)
    if options.fortran:
        abi = abi.as_fortran_sees_it()
    template = read_template(folder / "mpi.h.in")
    save(options.header, write_translated_header(abi, template, options.fortran))
    bindings = write_translated_bindings(abi, exported=not options.fortran)
    if options.fortran:
        procedures = read_procedures(table, TABLES / "fortran" / "keywords.txt")
        bindings += write_open_mpi_glue(abi, procedures)
        save(options.sources / "modules.f90", write_open_mpi_modules(abi, TABLES))
    save(options.sources / "bindings.cpp", bindings)
    save(options.sources / "values.inc", write_values(abi))


if __name__ == "__main__":
    main()
