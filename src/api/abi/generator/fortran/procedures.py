"""Reads a C function as a Fortran procedure, by its parameters' C types and standard names."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from fnmatch import fnmatchcase
from pathlib import Path

import abi
from table import Function, Parameter, Table, TableError, columns, content_lines

HANDLES = (*abi.HANDLES, "MPIX_Stream")
NUMBERS = ("int", "MPI_Aint", "MPI_Count", "MPI_Offset", "double")

ONLY_IN_C = re.compile(r"MPI_T_.*|MPIX_(Grequest|Query|Async|Type_iov|Request).*|MPIX_.*_x"
                       r"|.*_((c|f|f08)2(c|f|f08)|toint|fromint)")
# MPI 2 replaced these. They take an INTEGER where C has an address, and are not in mpi_f08.
FROM_MPI_1 = re.compile(r"MPI_(Address|Attr_.*|Keyval_.*|Errhandler_(create|get|set)"
                        r"|Type_(extent|lb|ub|hvector|hindexed|struct))")
LOGICALS = {"flag", "commute", "reorder", "periods", "remain_dims", "high", "weighted",
            "is_supported", "is_set", "logical_true", "logical_false"}


class Role(Enum):
    """What must be done to an argument on its way to C."""

    PLAIN = auto()
    BUFFER = auto()
    POINTER_OUT = auto()
    STATUS = auto()
    WEIGHTS = auto()
    ERRCODES = auto()
    TEXT = auto()
    TEXT_LENGTH = auto()
    TEXT_LIST = auto()
    INDEX = auto()
    INDICES = auto()
    NARROW_ADDRESS = auto()
    ATTRIBUTE = auto()
    CALLBACK = auto()
    EXTRA_STATE = auto()
    ABSENT = auto()


@dataclass(frozen=True)
class Argument:
    name: str
    role: Role
    element: str  # the C type of one value
    by_value: bool  # in C
    read_only: bool
    shape: str  # Fortran's, such as "(*)"


@dataclass(frozen=True)
class Procedure:
    name: str
    c_arguments: tuple[Argument, ...]
    result: str  # empty for a subroutine
    collective: bool

    @property
    def arguments(self) -> list[Argument]:
        return [each for each in self.c_arguments if each.role != Role.ABSENT]

    @property
    def large(self) -> bool:
        return self.name.endswith("_c")

    @property
    def in_f08(self) -> bool:
        return not FROM_MPI_1.fullmatch(self.name)

    @property
    def has_ierror(self) -> bool:
        return not self.result and self.name != "MPI_Pcontrol"

    def having(self, *roles: Role) -> list[Argument]:
        return [each for each in self.c_arguments if each.role in roles]

    def f08_specific(self, profiled: bool = False, newer: bool = False) -> str:
        """The name of the procedure behind the generic one, as MPICH spells it. From version 4.2
        on it has the `newer` spelling."""
        family, _, rest = (self.name if newer else self.name.removesuffix("_c")).partition("_")
        prefix = {"MPI": "PMPIR", "MPIX": "PMPIXR"}[family] if profiled else family
        suffix = "_f08ts" if self.having(Role.BUFFER) else "_f08"
        return f"{prefix}_{rest}{suffix}{'_large' if self.large and not newer else ''}"


def role_of(function: str, name: str, element: str, by_value: bool, depth: int) -> Role:
    if element == "..." or (name in ("argc", "argv") and "spawn" not in function):
        return Role.ABSENT
    if "_function" in element:
        return Role.CALLBACK
    if element == "char":
        return Role.TEXT if depth == 1 else Role.TEXT_LIST
    if element == "void":
        return {"attribute_val": Role.ATTRIBUTE, "extra_state": Role.EXTRA_STATE,
                "baseptr": Role.POINTER_OUT, "buffer_addr": Role.POINTER_OUT}.get(name, Role.BUFFER)
    if element == "MPI_Status":
        return Role.STATUS
    if element == "MPI_Aint" and FROM_MPI_1.fullmatch(function):
        return Role.NARROW_ADDRESS
    if element not in (*HANDLES, *NUMBERS):
        raise TableError(f"{function}: Fortran has no type for {name}, which is {element}")
    if name.endswith("weights"):
        return Role.WEIGHTS
    if name == "index" and function.endswith("any"):
        return Role.INDEX
    if name in ("buflen", "pset_len") and not by_value:
        return Role.TEXT_LENGTH
    return {"array_of_indices": Role.INDICES, "array_of_errcodes": Role.ERRCODES}.get(name,
                                                                                      Role.PLAIN)


def read_argument(function: Function, parameter: Parameter, name: str) -> Argument:
    c_type = function.c_type(parameter)
    element = "int" if name in LOGICALS else re.sub(r"const |[*\[].*", "", c_type)
    depth = c_type.count("*") + c_type.count("[")
    role = role_of(function.name, name, element, depth == 0, depth)
    is_array = "[" in c_type or name.startswith("array_of_")
    shape = "(3,*)" if c_type.endswith("[3]") else "(*)" if is_array else ""
    read_only = depth == 0 or c_type.startswith("const ")
    if role == Role.ATTRIBUTE:
        read_only = "get" not in function.name
    if role in (Role.ATTRIBUTE, Role.EXTRA_STATE):
        element = "int" if FROM_MPI_1.fullmatch(function.name) else "MPI_Aint"
    return Argument(name, role, element, depth == 0, read_only, shape)


def read_procedures(table: Table, keywords: Path) -> list[Procedure]:
    renamings = [columns(line) for line in content_lines(keywords)]

    def keyword(function: Function, name: str) -> str:
        short = function.name.removeprefix("MPI_")
        for functions, old, new in renamings:
            if old == name and any(fnmatchcase(short, each) for each in functions.split()):
                return new
        return name

    def read(function: Function) -> Procedure:
        arguments = tuple(read_argument(function, each, keyword(function, each.name))
                          for each in function.parameters)
        procedure = Procedure(function.name, arguments, "", bool(function.form))
        return procedure if function.result == "int" else replace(procedure, result=function.result)

    return [read(each) for each in table.functions() if not ONLY_IN_C.fullmatch(each.name)]
