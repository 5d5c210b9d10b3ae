"""The tutorial's commands work, and print what it shows."""

import re
import shutil

import pytest

from conftest import ROOT
from console import steps_in, type_in

NUMBER = r"(\d+(?:,\d{3})*(?:\.\d+)?)"


def figures_in(shown, printed):
    """Pairs each number with the printed one, if all else agrees. "..." stands for any text."""
    pieces = re.split(NUMBER, " ".join(shown.split()))
    texts = [".*?".join(map(re.escape, re.split(r" ?\.\.\. ?", text))) for text in pieces[::2]]
    match = re.fullmatch(NUMBER.join(texts), " ".join(printed.split()))
    assert match, f"the tutorial shows\n{shown}but the command prints\n{printed}"
    return [[float(number.replace(",", "")) for number in pair]
            for pair in zip(pieces[1::2], match.groups())]


def follow(page, folder, least_steps):
    steps = steps_in((ROOT / "docs" / page).read_text())
    assert len(steps) >= least_steps
    for command, shown in steps:
        result = type_in(f"exec 2>&1; {command}", folder)
        assert result.returncode == 0, command + "\n" + result.stdout
        for written, printed in figures_in(shown, result.stdout):
            # A small refinement of the model need not rewrite the page.
            assert printed == pytest.approx(written, rel=0.1), command + "\n" + result.stdout


def test_the_tutorial(tmp_path):
    folder = shutil.copytree(ROOT / "examples", tmp_path / "my examples")
    follow("tutorial.md", folder, 11)
    assert "</html>" in (folder / "heat.html").read_text()


def test_the_tutorial_on_gpus(tmp_path):
    follow("gpu-tutorial.md", tmp_path, 5)
