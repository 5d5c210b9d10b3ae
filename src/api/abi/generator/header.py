"""Writes mpi.h."""

from table import Constant, Function, Parameter, Table


def declare(function: Function, parameter: Parameter, name: str) -> str:
    element, bracket, dimensions = function.c_type(parameter).partition("[")
    return f"{element} {name}{bracket}{dimensions}".rstrip()


def prototype(function: Function, prefix: str) -> str:
    parameters = ", ".join(declare(function, each, each.name) for each in function.parameters)
    return f"{function.result} {prefix}{function.name}({parameters or 'void'});"


def define(constant: Constant) -> str:
    if constant.c_type:
        return f"#define {constant.name} (({constant.c_type}){constant.value})"
    value = f"({constant.value})" if constant.value.startswith("-") else constant.value
    return f"#define {constant.name} {value}"


def write_header(table: Table, template: str) -> str:
    prototypes = [prototype(each, prefix) for prefix in ("", "P") for each in table.functions()]
    return (template.replace("@CONSTANTS@", "\n".join(map(define, table.constants)))
            .replace("@FUNCTIONS@", "\n".join(prototypes)))
