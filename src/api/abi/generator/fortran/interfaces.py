"""Writes the interfaces of the modules mpi and mpi_f08."""

from fortran.procedures import HANDLES, LOGICALS, Argument, Procedure, Role

NUMBERS = {
    "int": "integer",
    "MPI_Aint": "integer(MPI_ADDRESS_KIND)",
    "MPI_Count": "integer(MPI_COUNT_KIND)",
    "MPI_Offset": "integer(MPI_OFFSET_KIND)",
    "double": "real(c_double)",
}


def type_of(argument: Argument, f08: bool) -> str:
    if argument.name in LOGICALS:
        return "logical"
    if argument.element == "char":
        return "character(len=*)"
    if argument.role == Role.NARROW_ADDRESS:
        return "integer"
    if argument.element in (*HANDLES, "MPI_Status"):
        return f"type({argument.element})" if f08 else "integer"
    return NUMBERS[argument.element]


def shape_of(argument: Argument, f08: bool) -> str:
    if argument.role == Role.STATUS and not f08:
        return "(MPI_STATUS_SIZE,*)" if argument.shape else "(MPI_STATUS_SIZE)"
    return "(count,*)" if argument.name == "array_of_argv" else argument.shape


def is_unchecked(procedure: Procedure, argument: Argument) -> bool:
    """In the module mpi. MPICH's lets programs pass a plain 0 for the counts that MPI_IN_PLACE
    makes unused, and an array for one datatype."""
    has_counts = procedure.collective and any(each.shape for each in procedure.arguments)
    return (argument.role in (Role.BUFFER, Role.POINTER_OUT)
            or has_counts and (argument.shape != "" or argument.element == "MPI_Datatype"))


def declare(procedure: Procedure, argument: Argument, f08: bool) -> list[str]:
    """C's types do not tell what is only written from what is changed, so those have no intent."""
    name = argument.name
    intent = ", intent(in)" if argument.read_only else ""
    if argument.role == Role.CALLBACK:
        return [f"procedure({argument.element}) :: {name}" if f08 else f"external :: {name}"]
    if not f08 and is_unchecked(procedure, argument):
        return [f"!GCC$ ATTRIBUTES NO_ARG_CHECK :: {name}", f"type(*) :: {name}(*)"]
    if argument.role == Role.BUFFER:
        return [f"type(*){intent}, asynchronous :: {name}(..)"]
    if argument.role == Role.POINTER_OUT:
        return [f"type(c_ptr) :: {name}"]
    return [f"{type_of(argument, f08)}{intent} :: {name}{shape_of(argument, f08)}"]


def declarations(procedure: Procedure, f08: bool) -> list[str]:
    lines = [line for each in procedure.arguments for line in declare(procedure, each, f08)]
    if procedure.has_ierror:
        lines.append(f"integer{', optional' if f08 else ''}, intent(out) :: ierror")
    return lines


def body(procedure: Procedure, name: str, f08: bool) -> list[str]:
    names = [each.name for each in procedure.arguments] + ["ierror"] * procedure.has_ierror
    unit = "function" if procedure.result else "subroutine"
    result = [f"{NUMBERS[procedure.result]} :: {name}"] if procedure.result else []
    return [f"  {unit} {name}({', '.join(names)})",
            *(f"    {line}" for line in ["import", *declarations(procedure, f08), *result]),
            f"  end {unit}"]


def write_mpi_interfaces(procedures: list[Procedure]) -> list[str]:
    lines = []
    for procedure in procedures:
        if not procedure.large:
            lines += ["interface", *body(procedure, procedure.name, f08=False), "end interface",
                      f"procedure({procedure.name}) :: P{procedure.name}"]
    return lines


def signature(procedure: Procedure) -> list[str]:
    """What tells the specific procedures of a generic one apart. All long integers are one kind."""
    return ["long" if each.element in ("MPI_Aint", "MPI_Count", "MPI_Offset") else each.element
            for each in procedure.arguments]


def write_f08_interfaces(procedures: list[Procedure]) -> list[str]:
    """A large-count form shares its name with the plain form, unless only a callback differs."""
    by_name = {each.name: each for each in procedures}
    lines = []
    for procedure in procedures:
        generic = procedure.name.removesuffix("_c")
        if not procedure.in_f08:
            continue
        if procedure.large and signature(procedure) == signature(by_name[generic]):
            continue
        if procedure.having(Role.CALLBACK):
            generic = procedure.name
        specific, profiled = procedure.f08_specific(), procedure.f08_specific(profiled=True)
        lines += [f"interface {generic}", *body(procedure, specific, f08=True), "end interface",
                  f"procedure({specific}) :: {profiled}",
                  f"interface P{generic}", f"  procedure :: {profiled}", "end interface"]
    return lines
