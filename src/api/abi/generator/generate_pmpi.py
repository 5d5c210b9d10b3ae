"""Generates what src/pmpi knows of a real MPI library, in terms that fit every ABI."""

import argparse
import re
from pathlib import Path

from abi import HANDLES, read_abi
from generate import TABLES, save
from table import Constant, Function, Table, read_table

OTHER_ABIS = ("openmpi", "standard")  # after MPICH's, as in base/abis.hpp
INTEGERS = {"MPI_Aint": "long", "MPI_Count": "long", "MPI_Offset": "long", "MPI_Fint": "int"}
CONSTANT_TYPES = {"": "int", "void*": "void*", "MPI_Status*": "Statuses"}
CONSTANT_TYPES.update(dict.fromkeys(HANDLES, "Handle"))

# Where a collective's parameter goes in a CollectiveCall, unless it has a member of its own name.
MEMBERS = {
    "buffer": ["receive.buffer"],
    "count": ["send.count", "receive.count"],
    "datatype": ["send.type", "receive.type"],
    "sendbuf": ["send.buffer"],
    "recvbuf": ["receive.buffer"],
    "sdispls": ["send.displacements"],
    "rdispls": ["receive.displacements"],
}
MEMBERS.update((prefix + name, [f"{side}.{name}"])
               for prefix, side in (("send", "send"), ("recv", "receive"))
               for name in ("count", "counts", "type", "types"))


def neutral_type(c_type: str) -> str:
    name = c_type.removeprefix("const ").rstrip("*[]3")
    is_pointer = c_type.endswith(("*", "]"))
    if name in HANDLES:
        return "Handles" if is_pointer else "Handle"
    if name == "MPI_Status":
        return "Statuses"
    if name.startswith("MPI") and name not in INTEGERS:
        return "void*"
    plain = c_type.replace(name, INTEGERS.get(name, name))
    return plain.replace("[][3]", "*").replace("[]", "*")


def parameters(function: Function) -> str:
    return ", ".join(f"{neutral_type(function.c_type(each))} {each.name}"
                     for each in function.parameters)


def functions_of(table: Table) -> list[Function]:
    return [each for each in table.functions()
            if not each.name.startswith(("MPIX_", "MPI_T_", "MPI_Pcontrol"))]


def constants_of(table: Table) -> list[Constant]:
    return [each for each in table.constants
            if each.c_type in CONSTANT_TYPES and each.name.startswith("MPI_")]


def write_members(table: Table) -> str:
    lines = [f"{CONSTANT_TYPES[each.c_type]} {each.name};" for each in constants_of(table)]
    lines += [f"{neutral_type(each.result)} (*{each.name})({parameters(each)});"
              for each in functions_of(table)]
    return "\n".join(lines) + "\n"


def write_constants(table: Table) -> str:
    def value(text: str) -> str:
        if not text:
            return "{absent}"
        return f'{{0, "{text}"}}' if re.match("[A-Za-z]", text) else f"{{{text}}}"

    others = [{each.name: each.outer for each in read_abi(table, TABLES / "abis" / name).constants}
              for name in OTHER_ABIS]
    rows = []
    for each in constants_of(table):
        values = [each.value] + [abi.get(each.name, "") for abi in others]
        rows.append(f"{{offsetof(Library, {each.name}), sizeof(Library::{each.name}), "
                    f"{{{', '.join(map(value, values))}}}}},\n")
    return "".join(rows)


def write_functions(table: Table) -> str:
    return "".join(f'{{offsetof(Library, {each.name}), "{each.name.removeprefix("MPI_")}"}},\n'
                   for each in functions_of(table))


def members_for(function: Function, name: str) -> list[str]:
    if name == "displs":
        return MEMBERS["sdispls" if "scatterv" in function.name.lower() else "rdispls"]
    return MEMBERS.get(name, [name])


def collective_of(function: Function) -> str:
    name = function.name.removeprefix("MPI_").removesuffix("_c").removesuffix("_init").lower()
    return name.removeprefix("i") if function.form == "nonblocking" else name


def write_interceptor(function: Function) -> str:
    name = function.name.removeprefix("MPI_")
    lines = [f"TUTTI_INTERCEPT({name})({parameters(function)}) {{",
             f"  CollectiveCall call{{coll::Collective::{collective_of(function)}, "
             f"Form::{function.form}}};"]
    lines += [f"  call.{member} = {each.name};"
              for each in function.parameters for member in members_for(function, each.name)]
    arguments = ", ".join(each.name for each in function.parameters)
    lines += [f"  return on_collective(call, [&] {{ return real.MPI_{name}({arguments}); }});", "}"]
    if function.form == "persistent" and not function.large:
        lines.append(f"TUTTI_INTERCEPT_EXTENSION({name})")
    return "\n".join(lines) + "\n"


def write_library_call(function: Function) -> str:
    def argument(name: str, c_type: str) -> str:
        member = "call." + members_for(function, name)[0]
        if c_type == "void*":
            return f"const_cast<void*>({member})"
        if c_type.endswith("*") and c_type != "const void*":
            return f"static_cast<{c_type}>({member}.data())"
        return member

    arguments = ", ".join(argument(each.name, neutral_type(function.c_type(each)))
                          for each in function.parameters)
    return (f"case coll::Collective::{collective_of(function)}:\n"
            f"  return real.{function.name}({arguments});\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="write the C++ here")
    folder = parser.parse_args().folder

    table = read_table(TABLES)
    collectives = [each for each in table.functions() if each.form]
    plain = [each for each in collectives if each.form == "blocking" and not each.large]
    save(folder / "library_members.inc", write_members(table))
    save(folder / "library_constants.inc", write_constants(table))
    save(folder / "library_functions.inc", write_functions(table))
    save(folder / "collective_interceptors.inc", "".join(map(write_interceptor, collectives)))
    save(folder / "collective_calls.inc", "".join(map(write_library_call, plain)))


if __name__ == "__main__":
    main()
