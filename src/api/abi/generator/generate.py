"""Generates mpi.h, the bindings and the manual's list of functions from the tables."""

import argparse
import sys
from pathlib import Path

from bindings import write_bindings, write_meanings
from header import write_header
from manual import write_manual
from table import TableError, read_table

TABLES = Path(__file__).resolve().parent.parent / "table"


def save(path: Path, text: str) -> None:
    """Leaves an unchanged file alone, so that nothing is compiled again for it."""
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def read_template(path: Path) -> str:
    callbacks = (TABLES / "callbacks.h.in").read_text(encoding="utf-8")
    return path.read_text(encoding="utf-8").replace("@CALLBACKS@\n", callbacks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--header", type=Path, help="write mpi.h here")
    parser.add_argument("--sources", type=Path, help="write the C++ files in this folder")
    parser.add_argument("--manual", type=Path, help="update this page")
    options = parser.parse_args()

    try:
        table = read_table(TABLES)
    except TableError as error:
        sys.exit(str(error))
    if options.header:
        save(options.header, write_header(table, read_template(TABLES / "mpi.h.in")))
    if options.sources:
        save(options.sources / "bindings.cpp", write_bindings(table))
        save(options.sources / "meanings.inc", write_meanings(table))
    if options.manual:
        save(options.manual, write_manual(table, options.manual.read_text(encoding="utf-8")))


if __name__ == "__main__":
    main()
