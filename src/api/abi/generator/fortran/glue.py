"""Writes the procedures that Fortran calls. Each adapts its arguments and calls the C function."""

import re
from collections.abc import Callable, Iterator

from fortran.procedures import Argument, Procedure, Role

# Callbacks that are not listed take the same arguments in both languages.
TRAMPOLINES = {
    "copy_attr_function": "copy_attribute<{state}>",
    "delete_attr_function": "delete_attribute<{state}>",
    "MPI_Grequest_query_function": "query_request",
    "MPI_Grequest_free_function": "free_request",
    "MPI_Grequest_cancel_function": "cancel_request",
    "MPI_Datarep_conversion_function": "converter<int, {position}>({name})",
    "MPI_Datarep_conversion_function_c": "converter<MPI_Count, {position}>({name})",
    "MPI_Datarep_extent_function": "find_extent",
}

# A collective's other buffers hold a block for each peer, or share their datatype with another.
WHOLE_BUFFERS = re.compile(r"(?i).*bcast.* buffer|.*gather.* sendbuf|MPI_I?scatter.* recvbuf")


def c_parameter(argument: Argument, sections: bool) -> str:
    if argument.role == Role.CALLBACK:
        return f"Procedure {argument.name}"
    if argument.role == Role.BUFFER and sections:
        return f"const Descriptor* {argument.name}"
    is_integer = argument.element == "MPI_File" or argument.role == Role.NARROW_ADDRESS
    element = "int" if is_integer else argument.element
    pointer = f"(*{argument.name})[3]" if argument.shape == "(3,*)" else f"* {argument.name}"
    return f"{element} {pointer}"


def callback(procedure: Procedure, argument: Argument) -> str:
    for ending, trampoline in TRAMPOLINES.items():
        if argument.element.endswith(ending):
            return trampoline.format(name=argument.name,
                                     state=procedure.having(Role.EXTRA_STATE)[0].element,
                                     position=procedure.having(Role.CALLBACK).index(argument))
    return f"reinterpret_cast<{argument.element}*>({argument.name})"


def closure(procedure: Procedure) -> str:
    """As in MPICH, the callbacks of a generalised request get the program's own variable."""
    state = "address_of(extra_state)" if "Grequest" in procedure.name else "*extra_state"
    callbacks = ", ".join(each.name for each in procedure.having(Role.CALLBACK))
    return f"keep({{{{{callbacks}}}, {state}}})"


def c_argument(procedure: Procedure, argument: Argument, f08: bool) -> str:
    name = argument.name
    keyval = next((each.name for each in procedure.arguments if each.name.endswith("keyval")), "")
    match argument.role:
        case Role.ABSENT:
            return "{}"
        case Role.BUFFER:
            return f"buffer_at({name})"
        case Role.POINTER_OUT if name == "buffer_addr" and not f08:
            return "Discarded()"
        case Role.STATUS:
            return f"status_at({name})"
        case Role.WEIGHTS:
            return f"weights_at({name})"
        case Role.ERRCODES:
            return f"errcodes_at({name})"
        case Role.TEXT if not argument.read_only:
            return f"TextOut({name}, {name}_length)"
        case Role.TEXT:
            blanks = "both_ends" if procedure.name.startswith("MPI_Info_") else "end"
            return f"TextIn({name}, {name}_length, Trim::{blanks})"
        case Role.TEXT_LENGTH:
            return f"TextLength({name})"
        case Role.TEXT_LIST:
            lists = {"argv": "arguments({}, 1).get()[0]",
                     "array_of_argv": "arguments({}, *count).get()",
                     "array_of_commands": "commands({}, *count).get()[0]"}
            return "TextLists::" + lists[name].format(f"{name}, {name}_length, *root, *comm")
        case Role.INDEX:
            return f"IndexOut({name})"
        case Role.INDICES:
            return f"IndicesOut({name}, outcount)"
        case Role.NARROW_ADDRESS if not argument.by_value:
            return f"Addresses({name}, *count)" if argument.shape else f"AddressOut({name})"
        case Role.ATTRIBUTE if argument.read_only:
            return f"box(*{name})"
        case Role.ATTRIBUTE:
            return f"AttributeOut({name}, *{keyval}, flag)"
        case Role.CALLBACK:
            return callback(procedure, argument)
        case Role.EXTRA_STATE:
            return closure(procedure)
    if name == keyval and procedure.having(Role.ATTRIBUTE):
        return f"c_keyval(*{name})"
    if argument.element == "MPI_File":
        return f"PMPI_File_f2c(*{name})" if argument.by_value else f"FileRef({name})"
    return f"*{name}" if argument.by_value else name


def adapt_sections(procedure: Procedure, values: dict[str, str]) -> list[str]:
    """Replaces some of the values to pass, and gives the statements that must come first."""
    arguments = procedure.arguments
    names = [each.name for each in arguments]
    moves_data = (any(each.element == "MPI_Datatype" for each in arguments)
                  and not procedure.name.endswith("_end"))
    deferred = "request" in names or "win" in names or procedure.name.endswith("_begin")
    refusal = (f'return give(ierror, refuse_section("{procedure.name}", "{{}}", '
               f'{"*comm" if "comm" in names else "MPI_COMM_WORLD"}));')
    lines = []
    for buffer in procedure.having(Role.BUFFER):
        name = buffer.name
        following = arguments[names.index(name) + 1:][:2]
        described = (len(following) == 2 and following[0].name.endswith("count")
                     and following[1].element == "MPI_Datatype"
                     and (not procedure.collective
                          or WHOLE_BUFFERS.fullmatch(f"{procedure.name} {name}")))
        values[name] = f"buffer_at({name}->base)"
        if moves_data and not deferred:
            values[name] = f"Packed(*{name}, Access::{'read' if buffer.read_only else 'write'})"
        elif moves_data and described:
            count, datatype = (each.name for each in following)
            lines += [f"const Retyped {name}_as(*{name}, *{count}, *{datatype});",
                      f"if (!{name}_as.fits()) {refusal.format(name)}"]
            values[count], values[datatype] = f"{name}_as.count()", f"{name}_as.datatype()"
        elif deferred and not procedure.name.endswith("_detach"):
            lines.append(f"if (!is_contiguous(*{name})) {refusal.format(name)}")
    return lines


def definition(procedure: Procedure, f08: bool, sections: bool = False) -> str:
    """All but the name."""
    parameters = [c_parameter(each, sections) for each in procedure.arguments]
    if procedure.has_ierror:
        parameters.append("int* ierror")
    parameters += [f"std::size_t {each.name}_length"
                   for each in procedure.having(Role.TEXT, Role.TEXT_LIST)]

    values = {each.name: c_argument(procedure, each, f08)
              for each in procedure.c_arguments if each.element != "..."}
    if procedure.name == "MPI_Pcontrol":
        # Without an interface to stop it, a program may pass a region's name as C does.
        parameters += [] if f08 else ["const char* name"]
        values["name"] = "nullptr" if f08 else "name"
    lines = adapt_sections(procedure, values) if sections else []
    call = f"{procedure.name}({', '.join(values.values())})"
    lines.append(f"give(ierror, {call});" if procedure.has_ierror
                 else f"return {call};" if procedure.result else f"{call};")
    return "\n".join([f"({', '.join(parameters)}) {{", *(f"  {line}" for line in lines), "}"])


# Gives each definition of a procedure, with the names that it has.
Spelling = Callable[[Procedure], Iterator[tuple[str, list[str]]]]


def older_names(procedure: Procedure, names: list[str]) -> list[str]:
    """For mpif.h and the module mpi. The second underscore is for programs compiled with -ff2c."""
    if any(each.name == "baseptr" for each in procedure.arguments):
        names = [*names, f"{procedure.name}_cptr"]
    return [f"{prefix}{name}{end}" for name in names for prefix in ("P", "") for end in ("", "_")]


def as_in_mpich(procedure: Procedure) -> Iterator[tuple[str, list[str]]]:
    if not procedure.large:
        yield definition(procedure, f08=False), older_names(procedure, [procedure.name])
    if procedure.in_f08:
        names = (procedure.f08_specific(profiled, newer)
                 for profiled in (True, False) for newer in (False, True))
        yield definition(procedure, f08=True, sections=True), list(dict.fromkeys(names))


def as_in_open_mpi(aliases: Callable[[str], list[str]]) -> Spelling:
    """Its mpi_f08 passes a buffer as a plain address."""
    def spell(procedure: Procedure) -> Iterator[tuple[str, list[str]]]:
        names = [procedure.name, *aliases(procedure.name)]
        yield definition(procedure, f08=False), older_names(procedure, names)
        if procedure.in_f08:
            yield (definition(procedure, f08=True),
                   [f"{prefix}{name}_f08" for name in names for prefix in ("P", "")])

    return spell


def bindings(procedure: Procedure, spell: Spelling) -> list[str]:
    """Names whose code would be the same share it."""
    names: dict[str, list[str]] = {}
    for code, spellings in spell(procedure):
        names.setdefault(code, []).extend(spellings)

    lines = []
    for code, spellings in names.items():
        first, *others = (f"{each.lower()}_" for each in spellings)
        lines += ["", f"{procedure.result or 'void'} {first}{code}"]
        lines += [f'[[gnu::weak, gnu::alias("{first}")]] decltype({first}) {each};'
                  for each in others]
    return lines


def write_glue(procedures: list[Procedure], spell: Spelling) -> str:
    headers = ("arguments", "attributes", "callbacks", "sections", "sentinels", "text")
    return "\n".join([
        "// Generated from the tables in src/api/abi/table.",
        "// NOLINTBEGIN",
        *(f'#include "fortran/{header}.hpp"' for header in headers),
        "",
        '#pragma GCC diagnostic ignored "-Wunused-parameter"',
        "#pragma GCC visibility push(default)",
        "",
        "using namespace tutti::fortran;",
        "",
        'extern "C" {',
        *(line for procedure in procedures for line in bindings(procedure, spell)),
        "}",
        "// NOLINTEND",
        "",
    ])
