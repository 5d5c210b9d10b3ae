"""Reads the tables of constants, kinds and functions. See ../table/README.md."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

FLAGS = {"waits", "anytime", "large", "collective"}


class TableError(Exception):
    """A mistake in a table."""


@dataclass(frozen=True)
class Constant:
    name: str
    c_type: str = ""
    value: str = ""  # in MPICH's ABI; empty if that lacks it
    meaning: str = ""
    text: str = ""


@dataclass(frozen=True)
class Kind:
    c_type: str
    large_c_type: str
    conversion: str
    name: str = ""


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[Parameter, ...]
    result: str
    flags: frozenset[str]
    body: tuple[str, ...]  # empty if it is not implemented
    large: bool = False  # this is the _c form
    form: str = ""  # of a collective

    def c_type(self, parameter: Parameter) -> str:
        return parameter.kind.large_c_type if self.large else parameter.kind.c_type


@dataclass
class Chapter:
    title: str = ""
    includes: list[str] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)


@dataclass(frozen=True)
class Table:
    constants: list[Constant]
    constant_includes: list[str]
    chapters: list[Chapter]
    all_constants: list[Constant]  # also those that only other ABIs have

    def functions(self) -> list[Function]:
        return [function for chapter in self.chapters for function in chapter.functions]


def content_lines(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.lstrip().startswith("#")]


def columns(line: str) -> list[str]:
    return [column.strip() for column in line.split("|")]


def split_list(text: str) -> list[str]:
    """Splits at the commas that are outside parentheses."""
    items, depth = [""], 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if character == "," and depth == 0:
            items.append("")
        else:
            items[-1] += character
    return [item.strip() for item in items if item.strip()]


def read_kinds(path: Path) -> dict[str, Kind]:
    rows = (columns(line) for line in content_lines(path))
    return {name: Kind(small, large or small, convert, name)
            for name, small, large, convert in rows}


def parse_parameter(text: str, kinds: dict[str, Kind]) -> Parameter:
    if text == "...":
        return Parameter("", Kind("...", "...", ""))
    name, _, kind = (part.strip() for part in text.partition(":"))
    kind, _, arguments = (kind or name).partition("(")
    if kind in kinds:
        return Parameter(name, kinds[kind], tuple(split_list(arguments[:-1])))
    if not re.search(r"\b(int|char|void|double|MPIX?_\w+)\b", kind):
        raise TableError(f"'{kind}' is neither a kind nor a C type")
    small, _, large = kind.partition("|")
    return Parameter(name, Kind(small, large or small, ""))


def full_name(name: str) -> str:
    return name if name.startswith("MPIX_") else f"MPI_{name}"


def parse_row(lines: list[str], kinds: dict[str, Kind], earlier: dict[str, Function]) -> Function:
    head, *rest = (line.strip() for line in lines)
    while head.count("(") > head.count(")") and rest:
        head += " " + rest.pop(0)
    body = tuple(rest)

    if twin := re.fullmatch(r"(\w+) like (\w+)", head):
        model = earlier.get(full_name(twin[2]))
        if model is None:
            raise TableError(f"{twin[2]} must come earlier in the same file")
        return replace(model, name=full_name(twin[1]), body=body or model.body)

    row = re.fullmatch(r"(\w+)\((.*)\)(?: -> ([\w*]+))?([ a-z]*)", head)
    if row is None:
        raise TableError("expected 'Name(parameters) flags' or 'Name like Other'")
    flags = frozenset(row[4].split())
    if flags - FLAGS:
        raise TableError(f"the flags are {', '.join(sorted(FLAGS))}")
    parameters = tuple(parse_parameter(text, kinds) for text in split_list(row[2]))
    return Function(full_name(row[1]), parameters, row[3] or "int", flags, body)


def forms_of(row: Function, kinds: dict[str, Kind]) -> Iterator[Function]:
    """All the functions that one row stands for."""
    forms = [row]
    if "collective" in row.flags:
        info = Parameter("info", kinds["hints"])
        request = Parameter("request", kinds["new_request"])
        forms = [
            replace(row, form="blocking"),
            replace(row, form="nonblocking", name="MPI_I" + row.name.removeprefix("MPI_").lower(),
                    parameters=(*row.parameters, request)),
            replace(row, form="persistent", name=row.name + "_init",
                    parameters=(*row.parameters, info, request)),
        ]
    for form in forms:
        yield form
        if "large" in row.flags:
            yield replace(form, name=form.name + "_c", large=True)


def read_chapter(path: Path, kinds: dict[str, Kind]) -> Chapter:
    entries: list[list[str]] = []
    for line in content_lines(path):
        if line[0].isspace():
            entries[-1].append(line)
        else:
            entries.append([line])

    chapter, rows = Chapter(), dict[str, Function]()
    for entry in entries:
        keyword, _, rest = entry[0].partition(" ")
        if keyword == "chapter":
            chapter.title = rest
        elif keyword == "include":
            chapter.includes.append(rest)
        else:
            try:
                row = parse_row(entry, kinds, rows)
            except TableError as error:
                raise TableError(f"{path}: {entry[0]}: {error}") from None
            rows[row.name] = row
            chapter.functions += forms_of(row, kinds)
    return chapter


def read_table(folder: Path) -> Table:
    constants, includes = [], []
    for line in content_lines(folder / "constants.txt"):
        if line.startswith("include "):
            includes.append(line.removeprefix("include "))
        else:
            constants.append(Constant(*columns(line)))
    kinds = read_kinds(folder / "kinds.txt")
    paths = sorted((folder / "functions").glob("*.txt"))
    chapters = [read_chapter(path, kinds) for path in paths]
    return Table([each for each in constants if each.value], includes, chapters, constants)
