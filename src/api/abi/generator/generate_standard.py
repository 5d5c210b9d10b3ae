"""Generates the mpi.h and the bindings of MPI 5's standard ABI from the tables."""

import argparse
from pathlib import Path

from generate import TABLES, read_template, save
from header import write_header
from standard import read_families, standard_table, write_standard_bindings, write_values
from table import read_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--header", type=Path, required=True, help="write mpi.h here")
    parser.add_argument("--sources", type=Path, required=True, help="write the C++ in this folder")
    options = parser.parse_args()

    folder = TABLES / "standard"
    table = standard_table(read_table(TABLES), folder)
    families = read_families(folder / "families.txt")
    save(options.header, write_header(table, read_template(folder / "mpi.h.in")))
    save(options.sources / "bindings.cpp", write_standard_bindings(table, families))
    save(options.sources / "values.inc", write_values(table, families))


if __name__ == "__main__":
    main()
