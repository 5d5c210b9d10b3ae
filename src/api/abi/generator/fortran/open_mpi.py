"""Writes what Open MPI's Fortran libraries have, for src/api/abi/fortran/openmpi."""

from dataclasses import replace
from pathlib import Path

from abi import HANDLES, Abi
from fortran.constants import write_typed_handles
from fortran.glue import as_in_open_mpi, write_glue
from fortran.procedures import Procedure
from fortran.template import expand
from table import Table

# What MPI_Sizeof takes, by the name that Open MPI gives each, in bytes.
SIZES = {"character": 1, "logical": 4,
         **{f"int{bits}": bits // 8 for bits in (8, 16, 32, 64)},
         **{f"real{bits}": bits // 8 for bits in (16, 32, 64, 128)},
         **{f"complex{bits}": bits // 4 for bits in (16, 32, 64, 128)}}
SHAPES = ["scalar", *(f"r{rank}" for rank in range(1, 16))]


def write_open_mpi_glue(abi: Abi, procedures: list[Procedure]) -> str:
    names = {function.name for function in abi.functions}
    return write_glue([each for each in procedures if each.name in names],
                      as_in_open_mpi(abi.aliases))


def write_open_mpi_modules(abi: Abi, tables: Path) -> str:
    handles = [replace(each.inner, value=each.number) for each in abi.constants
               if each.inner.c_type in HANDLES]
    prefixes = ("mpi", "pmpi")
    parts = {
        "HANDLE_TYPES": [f"{name} {name.removeprefix('MPI_')}" for name in HANDLES],
        "TYPED_HANDLES": write_typed_handles(Table(handles, [], [], handles)),
        "HANDLE_VARIABLES": [f"{each.name.lower().removesuffix('_t')} {each.value}"
                             for each in handles],
        "SIZEOF_NAMES": [f"{prefix}_sizeof_{name}_{shape} {size}" for prefix in prefixes
                         for name, size in SIZES.items() for shape in SHAPES],
        "STATUS_CONVERSIONS": [f"{prefix}_status_{way}{end}" for prefix in prefixes
                               for way in ("f2f08", "f082f") for end in ("", "_f08")],
    }

    def fill(name: str) -> str:
        return expand((tables / f"{name}.f90.in").read_text(encoding="utf-8"), parts)

    types = [fill("abis/openmpi/types").replace("MODULE_NAME", name)
             for name in ("mpi_types", "mpi_f08_types")]
    return "\n".join([*types, fill("fortran/callbacks"), fill("abis/openmpi/procedures")])
