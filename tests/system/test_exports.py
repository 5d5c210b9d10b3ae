"""Tutti's libraries have the symbols that programs can ask of the real ones.

With NEW_MPICH or NEW_OPENMPI set to the prefix of a later release, that is compared too.
"""

import re
from pathlib import Path

import pytest

from conftest import LATER_RELEASES, ROOT, output_of

OURS = {"mpich": ["libmpi.so.12", "libmpifort.so.12"],
        "openmpi": ["libmpi.so.40", "libmpi_mpifh.so.40"]}
THEIRS = {"mpich": "libmpi.so.12 libmpich.so.12 libmpifort.so.12 libmpichfort.so.12",
          "openmpi": "libmpi.so.40 libmpi_mpifh.so.40 libmpi_usempi_ignore_tkr.so.40 "
                     "libmpi_usempif08.so.40"}
DEBIAN = Path(output_of("cc", "-print-file-name=libmpich.so.12").strip()).parent

# C's names, Fortran's as gfortran spells them, and what modules have.
PUBLIC = (r"P?MPIX?_[A-Z]\w*[a-z]\w*|MPI_F(08)?_STATUS\w+|OMPI_C_\w+|MPIR_Dup_fn"
          r"|p?mpix?r?_\w*[^_]_|__mpi_\w+_MOD_\w+|ompi_f08_\w+")
LEFT_OUT = (r"P?MPI\w+_(f|f08|cptr_f|cptr_f08)(?<!2f08)|\w+_f90_"  # between a library's own parts
            r"|__mpi_c_interface\w+|\w+_MOD_\w+(_c2f|_f2c|_assign_\w+|_c2f08|_f082c|_ptr|_funptr)"
            r"|\w+_(query_\w+_support|request_is_complete|mpi_delete_error\w+)(_f08)?_"
            r"|p?mpir?_delete_error\w+|pmpi_\w+_fn(_null)?_|pmpi_ineighbor\w+_init_f08_"
            r"|p?mpix_comm_(ack_failed|iagree|is_revoked)_\w*")


def sizes_of(*libraries):
    listing = output_of("nm", "-DS", "--defined-only", *libraries)
    return {name: int(size, 16) for size, name in re.findall(r"(\w+) \w (\w+)$", listing, re.M)}


def releases():
    yield from ((name, DEBIAN) for name in OURS)
    yield from ((name, home / "lib") for name, home in LATER_RELEASES.items())


@pytest.mark.parametrize("name, folder", list(releases()))
def test_every_public_symbol_is_exported(name, folder):
    theirs = sizes_of(*(path for file in THEIRS[name].split() if (path := folder / file).exists()))
    ours = sizes_of(*(ROOT / "build" / "lib" / file for file in ["libmpi.so.12", *OURS[name]]))
    if name == "openmpi":
        own = sizes_of(*(ROOT / "build" / "lib" / file for file in OURS[name]))
        ours = {symbol: 0 for symbol in ours if "_STATUS" in symbol} | own
    wanted = {symbol for symbol in theirs
              if re.fullmatch(PUBLIC, symbol) and not re.fullmatch(LEFT_OUT, symbol)}
    assert len(wanted) > 2000
    assert sorted(wanted - set(ours)) == []

    # The loader copies each into the program, and complains of one that is too long.
    handles = [symbol for symbol in ours if re.match("ompi_(mpi|message|request)_", symbol)]
    assert [symbol for symbol in handles if ours[symbol] != theirs.get(symbol, ours[symbol])] == []
