"""Generates the interceptors of src/frontends/record, from its functions.txt."""

import argparse
from pathlib import Path

from generate import TABLES, save
from generate_pmpi import collective_of, functions_of, members_for, parameters
from table import Function, content_lines, read_table

# These are written by hand, or have nothing to record.
LEFT_OUT = {"MPI_Init", "MPI_Init_thread", "MPI_Finalize", "MPI_Abort", "MPI_Wtime",
            "MPI_Comm_disconnect"}


def read_rows(path: Path) -> dict[str, str]:
    rows: dict[str, str] = {}
    names: list[str] = []
    for line in content_lines(path):
        if not line.startswith(" "):
            names = [f"MPI_{name}" for name in line.split()]
            continue
        for name in names:
            rows[name] = rows.get(name, "") + " " + line.strip()
    return rows


def write_interceptor(function: Function, rows: dict[str, str]) -> str:
    name = function.name.removeprefix("MPI_")
    plain_name = function.name.removesuffix("_c")
    steps = []
    if function.form:
        steps.append(f"CollectiveCall arguments{{coll::Collective::{collective_of(function)}, "
                     f"Form::{function.form}}};")
        steps += [f"arguments.{member} = {each.name};"
                  for each in function.parameters for member in members_for(function, each.name)]
        steps.append("return collective(call, arguments);")
    elif plain_name in rows:
        steps.append(f"return{rows[plain_name]};")
    elif "waits" in function.flags and plain_name not in LEFT_OUT:
        steps.append("return call.run_opaque();")
    else:
        return ""

    arguments = ", ".join(each.name for each in function.parameters)
    lines = [f"TUTTI_INTERCEPT({name})({parameters(function)}) {{",
             f'  return intercept("{plain_name}", [&] {{ return real.MPI_{name}({arguments}); }}, '
             "[&](Call& call) {",
             *(f"    {step}" for step in steps), "  });", "}"]
    if function.form == "persistent" and not function.large:
        lines.append(f"TUTTI_INTERCEPT_EXTENSION({name})")
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help="the recorder's table")
    parser.add_argument("output", type=Path)
    options = parser.parse_args()

    rows = read_rows(options.rows)
    functions = functions_of(read_table(TABLES))
    if unknown := rows.keys() - {each.name for each in functions}:
        parser.error(f"MPI has no {', '.join(sorted(unknown))}")
    save(options.output, "".join(write_interceptor(each, rows) for each in functions))


if __name__ == "__main__":
    main()
