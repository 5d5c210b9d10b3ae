"""Lists the MPI functions of some libraries, for src/api/abi/dispatch."""

import argparse
import re
import subprocess
from pathlib import Path

from generate import save


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nm", required=True, help="the program that lists symbols")
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("libraries", nargs="+")
    options = parser.parse_args()

    listing = subprocess.check_output([options.nm, "-D", "--defined-only", *options.libraries],
                                      text=True)
    names = set(re.findall(r" [TW] (p?mpix?_\w+)$", listing, re.MULTILINE | re.IGNORECASE))
    save(options.output, "".join(f'"dispatched {name}\\n"\n' for name in sorted(names)))


if __name__ == "__main__":
    main()
