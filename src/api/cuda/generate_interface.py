"""Writes what follows from the headers of a GPU library.

Its functions are defined in libmpi, under the prefix tutti_. The library that has the real one's
name holds only a jump for each. With --table, this writes the header that gives the functions
their prefix and lists them. With --jumps, it writes that library.
"""

import argparse
import re
from pathlib import Path

DECLARATION = re.compile(r"^(?!typedef|#)\w[\w *]*?\b((?:__)?(?:cuda|nccl)\w+)\(", re.MULTILINE)

# Code that is compiled with --default-stream per-thread calls functions with these endings.
PER_THREAD = ("_ptsz", "_ptds")
MARK_PER_THREAD = "mov tutti_means_own_stream@gottpoff(%rip), %r11; movb $1, %fs:(%r11)"


def table(space: str, headers: list[Path], names: list[str]) -> list[str]:
    return ["#pragma once", "#include <string_view>",
            *(f"#pragma redefine_extname {name} tutti_{name}" for name in names),
            "#pragma GCC visibility push(default)",
            *(f"#include <{header.name}>" for header in headers),
            "#pragma GCC visibility pop",
            f"namespace tutti::{space} {{",
            "inline constexpr std::string_view function_names[] = {",
            *(f'    "{name}",' for name in names), "};", "}"]


def function(symbol: str, code: str) -> str:
    return (f'__asm__(".text; .globl {symbol}; .type {symbol}, @function; {symbol}: '
            f'.cfi_startproc; {code}; .cfi_endproc");')


def jumps(space: str, targets: dict[str, str]) -> list[str]:
    """A name without a target is refused when it is called."""
    lines = []
    for name, target in targets.items():
        code = f"jmp *tutti_{target}@GOTPCREL(%rip)"
        if not target:
            code = (f"lea 1f(%rip), %rdi; jmp *tutti_{space}_lacks@GOTPCREL(%rip); "
                    f'1: .asciz \\"{name}\\"')
        lines.append(function(name, code))
        if space == "nccl":
            lines.append(function("p" + name, code))
        else:
            marked = f"{MARK_PER_THREAD}; {code}" if target else code
            lines += [function(name + ending, marked) for ending in PER_THREAD]
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("space", choices=["cuda", "nccl"])
    parser.add_argument("headers", type=Path, nargs="+")
    parser.add_argument("--table", type=Path)
    parser.add_argument("--jumps", type=Path)
    parser.add_argument("--lacking", type=Path, help="the real library's other functions")
    parser.add_argument("--instead", nargs="*", default=[], metavar="NAME=TARGET")
    options = parser.parse_args()

    names = [name for file in options.headers for name in DECLARATION.findall(file.read_text())]
    if options.table:
        options.table.write_text("\n".join([*table(options.space, options.headers, names), ""]))
    if options.jumps:
        lacking = re.sub("#.*", "", options.lacking.read_text()).split()
        targets = {name: "" for name in lacking} | {name: name for name in names}
        targets |= dict(pair.split("=") for pair in options.instead)
        options.jumps.write_text("\n".join([*jumps(options.space, targets), ""]))


if __name__ == "__main__":
    main()
