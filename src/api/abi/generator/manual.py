"""Writes the part of docs/mpi.md that says which functions are implemented."""

import textwrap

from table import Function, Table

HEADING = "## Functions"


def listing(label: str, functions: list[Function]) -> list[str]:
    names = sorted(each.name.removeprefix("MPI_") for each in functions if not each.large)
    if not names:
        return []
    return [*textwrap.wrap(f"{label}: " + ", ".join(f"`{name}`" for name in names) + ".", 100), ""]


def write_manual(table: Table, page: str) -> str:
    """Keeps what the page says before the heading."""
    functions = table.functions()
    implemented = sum(1 for each in functions if each.body)
    lines = [
        HEADING,
        "",
        f"Of {len(functions)} functions, {implemented} are implemented. The lists leave out the "
        "prefix `MPI_` and the",
        "large-count (`_c`) forms.",
        "",
    ]
    for chapter in sorted(table.chapters, key=lambda each: each.title):
        lines += [f"### {chapter.title}", ""]
        lines += listing("Implemented", [each for each in chapter.functions if each.body])
        lines += listing("Not implemented", [each for each in chapter.functions if not each.body])
    return page.partition(HEADING + "\n")[0] + "\n".join(lines)
