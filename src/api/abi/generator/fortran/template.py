"""Fills in the Fortran templates. See src/api/abi/table/README.md."""

import re

LOOP = re.compile(r"^ *!\$for ([\w ]+) in ([^\n]*)\n(.*?)^ *!\$end\n", re.MULTILINE | re.DOTALL)
PLACE = re.compile(r"^( *)@(\w+)@$", re.MULTILINE)


def expand(template: str, parts: dict[str, list[str]]) -> str:
    def repeat(loop: re.Match[str]) -> str:
        names, items, body = loop.groups()
        rows = parts[items.strip("@")] if items.startswith("@") else items.split(",")
        return "".join(body.format(**dict(zip(names.split(), row.split(), strict=True)))
                       for row in rows)

    def fill(place: re.Match[str]) -> str:
        return "\n".join(place[1] + line for line in parts[place[2]])

    return PLACE.sub(fill, LOOP.sub(repeat, template))
