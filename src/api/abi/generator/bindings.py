"""Writes the C bindings, and the C++ tables that they and the rest of the layer use."""

from collections import defaultdict

from header import declare
from table import Function, Parameter, Table

NOTICE = "// Generated from the tables in src/api/abi/table."

COLLECTIVE_FORMS = {
    "blocking": "perform({});",
    "nonblocking": "request = start({});",
    "persistent": "request = persist({});",
}

# The handles that a program must free, by the C type of a `new_` kind.
MADE = {
    "MPI_Comm*": "a communicator",
    "MPI_Group*": "a group",
    "MPI_Datatype*": "a datatype",
    "MPI_Op*": "an op",
    "MPI_Request*": "a persistent request",
    "MPI_Win*": "a window",
    "MPI_File*": "a file",
}


def raw_name(function: Function, parameter: Parameter) -> str:
    """A converted parameter leaves its name to the result of the conversion."""
    return parameter.name + "_" if function.body and parameter.kind.conversion else parameter.name


def conversions(function: Function) -> list[str]:
    """The communicator comes first, and last come the kinds that refer to other parameters."""
    converted = [each for each in function.parameters if each.kind.conversion]
    converted.sort(key=lambda each: (each.name != "comm", len(each.arguments)))
    lines = []
    for each in converted:
        value = each.kind.conversion.format(*each.arguments, value=raw_name(function, each),
                                            name=f'"{each.name}"',
                                            large=str(function.large).lower())
        lines.append(f"auto&& {each.name} = {value};")
    return lines


def work(function: Function) -> list[str]:
    if not function.form:
        return list(function.body)
    return [COLLECTIVE_FORMS[function.form].format(" ".join(function.body))]


def notes_of_handles(function: Function, row: int) -> list[str]:
    """Other requests end by themselves, and Fortran's parameterised types count as predefined."""
    if "_f90_" in function.name:
        return []
    persistent = function.name.removesuffix("_c").endswith("_init")
    lines = []
    for each in function.parameters:
        c_type = function.c_type(each)
        if not each.kind.name.startswith("new_") or c_type not in MADE \
                or (c_type == "MPI_Request*" and not persistent):
            continue
        handle = ("blamed({})" if c_type == "MPI_File*" else "*{}").format(raw_name(function, each))
        lines.append(f'note_handle({handle}, "{MADE[c_type]}", {row}, __builtin_frame_address(0));')
    return lines


def blamed_communicator(function: Function) -> str:
    """Errors go to the handler of the first parameter that has one."""
    if any(parameter.name == "filename" for parameter in function.parameters) \
            or function.name.startswith("MPI_Register_datarep"):
        return "blamed(MPI_FILE_NULL)"
    for parameter in function.parameters:
        named = parameter.name in {"comm", "local_comm", "intercomm", "session", "win", "fh",
                                   "file"}
        if named and not function.name.startswith("MPI_T_"):
            return f"blamed({raw_name(function, parameter)})"
    return "MPI_COMM_NULL"


def statements(function: Function, row: int) -> list[str]:
    def give(code: str) -> str:
        """A function that has no code to return gives zero."""
        zero = "" if function.result == "int" else f", static_cast<{function.result}>(0)"
        return f"return {code}{zero};"

    comm = blamed_communicator(function)
    if not function.body:
        return [give(f"refuse_unimplemented({row}, {comm})")]

    waits = "waits" in function.flags
    lines = []
    if "anytime" not in function.flags:
        lines.append(f"if (!is_running()) {give(f'refuse_outside_mpi({row})')}")
    elif waits:
        lines.append(f"if (!current_process) {give(f'refuse_outside_mpi({row})')}")
    if waits:
        lines.append(f"enter({row}, __builtin_frame_address(0));")

    gives_value = any(line.startswith("result =") for line in function.body)
    inner = [*conversions(function), *work(function), *notes_of_handles(function, row)]
    if gives_value:
        lines.append(f"{function.result} result;")
    lines += ["try {", "  {", *(f"    {line}" for line in inner), "  }"]
    if waits:
        lines.append("  leave();")
    lines += [f"  return {'result' if gives_value else 'MPI_SUCCESS'};",
              "} catch (...) {", "  keep_failure();", "}"]
    return [*lines, give(f"handle_failure({row}, {comm}, {str(waits).lower()})")]


def definition(function: Function, lines: list[str]) -> str:
    """The PMPI_ function, and its MPI_ alias."""
    parameters = ", ".join(declare(function, each, raw_name(function, each))
                           for each in function.parameters)
    name = function.name
    return "\n".join([
        f"{function.result} P{name}({parameters}) {{",
        *(f"  {line}" for line in lines),
        "}",
        f'[[gnu::weak, gnu::alias("P{name}")]] decltype(P{name}) {name};',
    ])


def includes(headers: list[str]) -> list[str]:
    return [f'#include "{header}"' for header in sorted(set(headers))]


def write_bindings(table: Table) -> str:
    functions = table.functions()
    headers = [header for chapter in table.chapters for header in chapter.includes]
    return "\n".join([
        NOTICE,
        "// NOLINTBEGIN",
        *includes(["api/abi/arguments.hpp", "api/abi/call.hpp", "api/abi/leaks.hpp",
                   "api/abi/runtime.hpp", *headers]),
        "",
        "// Some parameters are only checked, and some not even that.",
        '#pragma GCC diagnostic ignored "-Wunused-parameter"',
        '#pragma GCC diagnostic ignored "-Wunused-variable"',
        "",
        "using namespace tutti;",
        "using namespace tutti::abi;",
        "using namespace tutti::mpi;",
        "",
        "std::string_view tutti::abi::function_name(std::uint32_t row) {",
        f"  static constexpr char names[][{max(len(each.name) for each in functions) + 1}] = {{",
        *(f'      "{each.name}",' for each in functions),
        "  };",
        "  return names[row];",
        "}",
        "",
        'extern "C" {',
        *("\n" + definition(function, ["const Exclusive exclusive;", *statements(function, row)])
          for row, function in enumerate(functions)),
        "}",
        "// NOLINTEND",
        "",
    ])


def write_meanings(table: Table) -> str:
    by_enum = defaultdict(list)
    for constant in table.constants:
        if constant.meaning:
            by_enum[constant.meaning.rpartition("::")[0]].append(constant)

    lines = [NOTICE, "#pragma once", "", *includes(table.constant_includes), "",
             "namespace tutti::abi {", ""]
    for enum, constants in by_enum.items():
        lines += ["template <>",
                  f"inline constexpr std::array<Meaning<mpi::{enum}>, {len(constants)}>",
                  f"    meanings<mpi::{enum}>{{{{",
                  *(f"        {{{each.name}, mpi::{each.meaning}}}," for each in constants),
                  "    }};", ""]
    lines += ["inline constexpr ErrorName error_names[] = {",
              *(f'    {{{each.name}, "{each.name}", "{each.text}"}},'
                for each in table.constants if each.text),
              "};", "", "}  // namespace tutti::abi", ""]
    return "\n".join(lines)
