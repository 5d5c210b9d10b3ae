"""Reads the folder of an ABI that is translated to MPICH's. See ../table/README.md."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from table import Constant, Function, Table, columns, content_lines, read_chapter

HANDLES = ("MPI_Comm", "MPI_Datatype", "MPI_Errhandler", "MPI_File", "MPI_Group", "MPI_Info",
           "MPI_Message", "MPI_Op", "MPI_Request", "MPI_Session", "MPI_Win")


@dataclass(frozen=True)
class Family:
    name: str
    c_class: str
    constants: str  # a regular expression
    parameters: list[str]


@dataclass(frozen=True)
class Translation:
    """One constant in both ABIs."""

    inner: Constant
    outer: str
    number: str  # a handle as an integer
    object_size: int = 0  # if the value is the address of an object

    @property
    def name(self) -> str:
        return self.inner.name


@dataclass(frozen=True)
class Abi:
    constants: list[Translation]
    families: list[Family]
    functions: list[Function]  # only those that need more than translating have C++
    includes: list[str]
    renamings: list[list[str]]
    conversions: list[list[str]]

    def aliases(self, name: str) -> list[str]:
        return [found.expand(new) for old, new in self.renamings
                if (found := re.fullmatch(old, name))]

    def as_fortran_sees_it(self) -> "Abi":
        """Handles are integers, and there are no large counts and no tool interface."""
        constants = [replace(each, outer=each.number, object_size=0) for each in self.constants]
        functions = [each for each in self.functions
                     if not each.name.endswith("_c") and not each.name.startswith("MPI_T_")]
        return replace(self, constants=constants, functions=functions)


def read_families(path: Path) -> list[Family]:
    families = []
    for line in content_lines(path):
        title, constants, parameters = (column.strip() for column in line.split(";"))
        c_class = "Flags" if title.startswith("flags ") else "Family"
        families.append(Family(title.split()[-1], c_class, constants, parameters.split()))
    return families


def read_constants(table: Table, path: Path) -> list[Translation]:
    inner = {each.name: each for each in table.all_constants}
    constants = []
    for name, value, *number in map(columns, content_lines(path)):
        outer, _, size = value.removesuffix("]").partition("[")
        integer = number[0] if number else outer
        constants.append(Translation(inner[name], outer, integer, int(size or 0)))
    return constants


def read_abi(table: Table, folder: Path) -> Abi:
    def rules_for(keyword: str) -> list[list[str]]:
        rules = map(str.split, content_lines(folder / "names.txt"))
        return [words for first, *words in rules if first == keyword]

    left_out = "|".join(names for names, in rules_for("without"))
    shared = read_chapter(folder.parent / "functions.txt", {})
    own = read_chapter(folder / "functions.txt", {})

    plain = [replace(function, body=()) for function in table.functions()]
    functions = {each.name: each for each in plain + shared.functions
                 if not re.fullmatch(left_out, each.name)}
    functions.update((each.name, each) for each in own.functions)
    return Abi(read_constants(table, folder / "constants.txt"),
               read_families(folder.parent / "families.txt"), list(functions.values()),
               own.includes, rules_for("alias"), rules_for("convert"))
