"""Writes the bindings of MPI 5's standard ABI, which translate their arguments to MPICH's."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from bindings import NOTICE, definition
from table import Chapter, Constant, Function, Parameter, Table, content_lines, read_chapter

HANDLE = r"MPI_(Comm|Datatype|Errhandler|File|Group|Info|Message|Op|Request|Session|Win)"

# Extensions, what MPI 3 removed, and Fortran's handles.
LEFT_OUT = (r"MPIX_.*|MPI_(Address|Type_(extent|lb|ub|hvector|hindexed|struct)"
            r"|Errhandler_(create|set|get)|\w+_(c|f|f08)2(c|f|f08))")

# How long an array is: the first of these that the function has as a parameter.
LENGTHS = ["count", "incount", "ndims"]

BY_NAME = {
    "sendbuf": "in_place({})",
    "recvbuf": "in_place({})",
    "weights": "weights_for({})",
    "sourceweights": "weights_for({})",
    "destweights": "weights_for({})",
    "buffer_addr": "Detached({}).get()",
}


@dataclass(frozen=True)
class Family:
    name: str
    c_class: str
    constants: str  # a regular expression
    parameters: list[str]


def read_families(path: Path) -> list[Family]:
    families = []
    for line in content_lines(path):
        title, constants, parameters = (column.strip() for column in line.split(";"))
        c_class = "Flags" if title.startswith("flags ") else "Family"
        families.append(Family(title.split()[-1], c_class, constants, parameters.split()))
    return families


def standard_table(table: Table, folder: Path) -> Table:
    """Only the functions of `folder` keep their C++."""
    own = read_chapter(folder / "functions.txt", {}).functions
    names = {function.name for function in own}
    others = [replace(function, body=()) for function in table.functions()
              if function.name not in names and not re.fullmatch(LEFT_OUT, function.name)]
    constants = [replace(each, value=each.standard) for each in table.all_constants
                 if each.standard]
    return Table(constants, [], [Chapter(functions=own + others)], table.all_constants)


def length_of(function: Function, parameter: Parameter) -> str:
    if parameter.name in ("sendtypes", "recvtypes"):
        if "eighbor" in function.name:
            return f"degrees_of(comm).{'out' if parameter.name == 'sendtypes' else 'in'}"
        is_ignored = "sendbuf == MPI_IN_PLACE ? 0 : " if parameter.name == "sendtypes" else ""
        return f"{is_ignored}peers_of(comm)"
    if function.c_type(parameter).endswith("*") and parameter.name != "statuses":
        return "1"
    if function.name in ("MPI_Comm_spawn_multiple", "MPI_T_event_get_info"):
        return "0"  # they refuse without a look at the array
    return next(name for name in LENGTHS if name in {each.name for each in function.parameters})


def callback(function: Function, parameter: Parameter) -> str:
    """A function that has `extra_state` is reached through that. The others use a trampoline."""
    if any(each.name == "extra_state" for each in function.parameters):
        return f"relay<{callbacks_of(function).index(parameter.name)}>({parameter.name})"
    return f"trampoline({parameter.name})"


def callbacks_of(function: Function) -> list[str]:
    return [each.name for each in function.parameters
            if re.search(r"_function(_c)?\*", function.c_type(each))]


def argument(function: Function, parameter: Parameter, families: list[Family]) -> str:
    name, c_type = parameter.name, function.c_type(parameter)
    family = next((each.name for each in families if name in each.parameters), None)
    if re.fullmatch(HANDLE, c_type):
        return f"inner({name})"
    if re.fullmatch(rf"(const )?{HANDLE}(\*|\[\])", c_type):
        return f"Handles({name}, {length_of(function, parameter)}).get()"
    if re.fullmatch(r"(const )?MPI_Status(\*|\[\])", c_type):
        return f"Statuses({name}, {length_of(function, parameter)}).get()"
    if name in callbacks_of(function):
        return callback(function, parameter)
    if name == "extra_state" and callbacks_of(function):
        return f"closure({name}, {', '.join(callbacks_of(function))})"
    if family and c_type == "int":
        return f"{family}.inner({name})"
    if family and re.fullmatch(r"(const )?int(\*|\[\])", c_type):
        return f"Numbers({family}, {name}, {length_of(function, parameter)}).get()"
    if (function.name, name) == ("MPI_File_set_view", "disp"):
        return "displacement(disp)"
    if c_type == "MPI_T_pvar_handle":
        return f"pvar_handle({name})"
    return BY_NAME.get(name, "{}").format(name)


def statements(function: Function, families: list[Family]) -> list[str]:
    if function.body:
        return [f'[[maybe_unused]] const char* const inner_name = "P{function.name}";',
                *function.body]
    arguments = [argument(function, each, families) for each in function.parameters if each.name]
    call = "call" if function.result == "int" else f"call_for<{function.result}>"
    return [f'static const Target target("P{function.name}");',
            f"return {call}({', '.join(['target', *arguments])});"]


def write_standard_bindings(table: Table, families: list[Family]) -> str:
    return "\n".join([
        NOTICE,
        "// NOLINTBEGIN",
        *(f'#include "standard/{name}.hpp"' for name in ("arguments", "callbacks", "queries")),
        "",
        '#pragma GCC diagnostic ignored "-Wunused-parameter"',
        '#pragma GCC diagnostic ignored "-Wshadow"',
        "using namespace tutti::standard;",
        "",
        'extern "C" {',
        *("\n" + definition(function, statements(function, families))
          for function in table.functions()),
        "}",
        "// NOLINTEND",
        "",
    ])


def pairs(name: str, constants: list[Constant]) -> str:
    rows = (f"    {{{each.standard}, static_cast<int>({each.value})}},  // {each.name}\n"
            for each in constants)
    return f"inline constexpr Pair {name}[] = {{\n{''.join(rows)}}};"


def write_values(table: Table, families: list[Family]) -> str:
    """Both values of the constants that need translating."""
    shared = [each for each in table.all_constants if each.standard and each.value]
    lines = [NOTICE, ""]
    for family in families:
        members = [each for each in shared if re.fullmatch(family.constants, each.name)]
        lines += [pairs(f"{family.name}_pairs", members),
                  f"inline constexpr {family.c_class} {family.name}{{{family.name}_pairs}};", ""]
    for c_type in sorted({each.c_type for each in shared if re.fullmatch(HANDLE, each.c_type)}):
        members = [each for each in shared if each.c_type == c_type]
        lines += [pairs(f"{c_type}_pairs", members), "template <>",
                  f"inline constexpr std::span<const Pair> predefined<{c_type}>{{{c_type}_pairs}};",
                  ""]
    sentinels = {"MPI_IN_PLACE", "MPI_BUFFER_AUTOMATIC", "MPI_DISPLACEMENT_CURRENT"}
    lines += [f"inline constexpr long inner_{each.name.removeprefix('MPI_').lower()} = "
              f"{each.value};" for each in shared if each.name in sentinels]
    return "\n".join(lines) + "\n"
