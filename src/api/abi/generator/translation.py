"""Writes the header and the bindings of an ABI whose calls are translated to MPICH's."""

import re
from dataclasses import replace

from abi import HANDLES, Abi, Translation
from bindings import NOTICE, definition, includes
from header import write_header
from table import Chapter, Function, Parameter, Table

HANDLE = f"(?:{'|'.join(HANDLES)})"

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


def length_of(function: Function, parameter: Parameter) -> str:
    if parameter.name in ("sendtypes", "recvtypes"):
        if "eighbor" in function.name:
            return f"degrees_of(comm).{'out' if parameter.name == 'sendtypes' else 'in'}"
        is_ignored = "sendbuf == MPI_IN_PLACE ? 0 : " if parameter.name == "sendtypes" else ""
        return f"{is_ignored}peers_of(comm)"
    if function.c_type(parameter).endswith("*") and parameter.name != "statuses":
        return "1"
    if function.name == "MPI_Comm_spawn_multiple":
        return "is_root(root, comm) ? count : 0"
    if function.name == "MPI_T_event_get_info":
        return "0"  # it refuses without a look at the array
    return next(name for name in LENGTHS if name in {each.name for each in function.parameters})


def callbacks_of(function: Function) -> list[str]:
    return [each.name for each in function.parameters
            if re.search(r"_function(_c)?\*", function.c_type(each))]


def is_shorter(abi: Abi, limit: str) -> bool:
    return any(each.name == limit and int(each.outer) < int(each.inner.value)
               for each in abi.constants)


def argument(function: Function, parameter: Parameter, abi: Abi) -> str:
    name, c_type = parameter.name, function.c_type(parameter)
    family = next((each.name for each in abi.families if name in each.parameters), None)
    for other, names, convert in abi.conversions:
        if re.fullmatch(names, name) and other in (each.name for each in function.parameters):
            return f"{convert}({name}, {other})"
    if re.fullmatch(HANDLE, c_type):
        return f"inner({name})"
    if re.fullmatch(rf"(const )?{HANDLE}(\*|\[\])", c_type):
        return f"Handles({name}, {length_of(function, parameter)}).get()"
    if re.fullmatch(r"(const )?MPI_Status(\*|\[\])", c_type):
        return f"Statuses({name}, {length_of(function, parameter)}).get()"
    if name in callbacks_of(function):
        return f"relay<{callbacks_of(function).index(name)}>({name})"
    if name == "extra_state" and callbacks_of(function):
        return f"closure({name}, {', '.join(callbacks_of(function))})"
    if family and c_type == "int":
        return f"{family}.inner({name})"
    if family and re.fullmatch(r"(const )?int(\*|\[\])", c_type):
        return f"Numbers({family}, {name}, {length_of(function, parameter)}).get()"
    if parameter.kind.name == "string_out" and is_shorter(abi, parameter.arguments[0]):
        length = ", resultlen" if function.parameters[-1].name == "resultlen" else ""
        return f"ShorterText({name}, {parameter.arguments[0]}{length}).get()"
    if (function.name, name) == ("MPI_File_set_view", "disp"):
        return "displacement(disp)"
    if c_type == "MPI_T_pvar_handle":
        return f"pvar_handle({name})"
    return BY_NAME.get(name, "{}").format(name)


def statements(function: Function, abi: Abi) -> list[str]:
    target = f'[[maybe_unused]] static constinit const Target target("P{function.name}");'
    if function.body:
        return [target, *function.body]
    if re.fullmatch(r"\w+_(c2f|toint)", function.name):
        return [f"return number_of({function.parameters[0].name});"]
    if re.fullmatch(r"\w+_(f2c|fromint)", function.name):
        return [f"return from_number<{function.result}>({function.parameters[0].name});"]
    arguments = [argument(function, each, abi) for each in function.parameters if each.name]
    call = "call" if function.result == "int" else f"call_for<{function.result}>"
    return [target, f"return {call}({', '.join(['target', *arguments])});"]


def aliases(function: Function, abi: Abi) -> list[str]:
    return [f'[[gnu::weak, gnu::visibility("default"), gnu::alias("P{function.name}")]] '
            f"decltype(P{function.name}) {name}, P{name};" for name in abi.aliases(function.name)]


def objects(abi: Abi) -> list[str]:
    return list(dict.fromkeys(f"char {each.outer}[{each.object_size}];"
                              for each in abi.constants if each.object_size))


def write_translated_header(abi: Abi, template: str, integer_handles: bool) -> str:
    handles = [f"enum {name} : unsigned {{}};" if integer_handles
               else f"typedef struct MPI_ABI_{name.removeprefix('MPI_')}* {name};"
               for name in HANDLES]
    declarations = "\n".join(handles + [f"extern {line}" for line in objects(abi)])
    constants = [replace(each.inner, value=each.outer) for each in abi.constants]
    table = Table(constants, [], [Chapter(functions=abi.functions)], constants)
    return write_header(table, template.replace("@HANDLES@", declarations))


def write_translated_bindings(abi: Abi, exported: bool) -> str:
    headers = [f"translated/{name}.hpp" for name in ("arguments", "callbacks", "queries")]
    return "\n".join([
        NOTICE,
        "// NOLINTBEGIN",
        *includes(headers + abi.includes),
        "",
        '#pragma GCC diagnostic ignored "-Wunused-parameter"',
        '#pragma GCC diagnostic ignored "-Wshadow"',
        "using namespace tutti::translated;",
        "",
        'extern "C" {',
        *(f"alignas(16) {line}" for line in objects(abi)),
        *(line for function in abi.functions for line in
          ["", definition(function, statements(function, abi)),
           *(aliases(function, abi) if exported else [])]),
        "}",
        "// NOLINTEND",
        "",
    ])


def handle_pairs(c_type: str, members: list[Translation]) -> list[str]:
    """One that MPICH lacks stands for the null handle, which comes first."""
    rows = (f"    {{(std::intptr_t){each.name}, "
            f"static_cast<int>({each.inner.value or members[0].inner.value}), {each.number}}},"
            for each in members)
    return [f"inline const HandlePair {c_type}_pairs[] = {{", *rows, "};", "template <>",
            f"inline constexpr HandlePairs predefined<{c_type}>{{{c_type}_pairs}};", ""]


def write_values(abi: Abi) -> str:
    """Both values of the constants that need translating."""
    lines = [NOTICE, ""]
    for family in abi.families:
        lines += [f"inline constexpr Pair {family.name}_pairs[] = {{",
                  *(f"    {{{each.name}, {each.inner.value}}}," for each in abi.constants
                    if each.inner.value and re.fullmatch(family.constants, each.name)), "};",
                  f"inline constexpr {family.c_class} {family.name}{{{family.name}_pairs}};", ""]
    for c_type in HANDLES:
        lines += handle_pairs(c_type, [each for each in abi.constants
                                       if each.inner.c_type == c_type])
    sentinels = {"MPI_IN_PLACE", "MPI_BUFFER_AUTOMATIC", "MPI_DISPLACEMENT_CURRENT"}
    longest = max(int(each.inner.value) for each in abi.constants if "_MAX_" in each.name)
    lines.append(f"inline constexpr int inner_longest_text = {longest};")
    lines += [f"inline constexpr long inner_{each.name.removeprefix('MPI_').lower()} = "
              f"{each.inner.value};" for each in abi.constants if each.name in sentinels]
    return "\n".join(lines) + "\n"
