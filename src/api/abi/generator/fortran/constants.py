"""Writes the table's constants for Fortran, with the values that MPICH gives them there."""

import re

from fortran.procedures import HANDLES
from table import Constant, Table

ONLY_IN_C = ("MPI_T_", "MPI_F_", "MPIX_ASYNC_")
# See c_keyval in src/api/abi/fortran/attributes.cpp.
KEYVALS = re.compile(r"MPI_(TAG_UB|HOST|IO|WTIME_IS_GLOBAL|UNIVERSE_SIZE|LASTUSEDCODE|APPNUM"
                     r"|WIN_(BASE|SIZE|DISP_UNIT|CREATE_FLAVOR|MODEL))")


def value_of(constant: Constant) -> int:
    value = int(constant.value, 0)
    if constant.name.startswith("MPI_MAX_"):
        return value - 1  # C's sizes count a final zero
    if KEYVALS.fullmatch(constant.name):
        return value + 1
    return value - 2**32 if value >= 2**31 else value


def numbers(table: Table, c_header: str) -> list[tuple[str, int]]:
    by_name = {each.name: each for each in table.constants}
    version = re.findall(r"#define (MPI_(?:SUB)?VERSION) (\d+)", c_header)
    return [
        *((name, int(value)) for name, value in version),
        ("MPI_STATUS_SIZE", value_of(by_name["MPI_F_STATUS_SIZE"])),
        *((f"MPI_{field}", value_of(by_name[f"MPI_F_{field}"]) + 1)
          for field in ("SOURCE", "TAG", "ERROR")),
        ("MPI_INTEGER_KIND", 4),
        *((f"MPI_{kind}_KIND", 8) for kind in ("ADDRESS", "COUNT", "OFFSET")),
        *((each.name, value_of(each)) for each in table.constants
          if not each.c_type and not each.name.startswith(ONLY_IN_C)),
    ]


def handles(table: Table) -> list[Constant]:
    return [each for each in table.constants if each.c_type in HANDLES]


def declare_integers(values: list[tuple[str, int]]) -> list[str]:
    """In lines that suit both fixed and free form."""
    lines = []
    for name, value in values:
        kind = "(KIND=8)" if name == "MPI_DISPLACEMENT_CURRENT" else ""
        lines += [f"INTEGER{kind} {name}", f"PARAMETER ({name}={value})"]
    return lines


def write_numbers(table: Table, c_header: str) -> list[str]:
    return declare_integers(numbers(table, c_header))


def write_integer_handles(table: Table) -> list[str]:
    return declare_integers([(each.name, value_of(each)) for each in handles(table)])


def write_typed_handles(table: Table) -> list[str]:
    return [f"type({each.c_type}), parameter :: {each.name} = {each.c_type}({value_of(each)})"
            for each in handles(table)]
