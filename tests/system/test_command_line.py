"""Help, the reference, the man page and completion agree with what the parser takes."""

import re
import shlex

import pytest

from conftest import BIN, ROOT, execute, output_of

SHARE = ROOT / "build" / "share"


def commands():
    section = output_of(BIN / "tutti", "--help").split("Commands:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\w+)", section, re.MULTILINE)


def options_taken_by(command):
    """The parser lists them when it refuses another."""
    refusal = execute(BIN / "tutti", command, "-n", 1, "--zzzzzz").stderr
    if "--zzzzzz" not in refusal:
        refusal = execute(BIN / "tutti", command, "--zzzzzz").stderr
    return set(re.findall(r"-[-\w]+", refusal.split("from:")[1])) - {"--help"}


def test_the_reference_is_current(tutti):
    page = (ROOT / "docs" / "command-line.md").read_text()
    assert tutti("describe", "markdown").stdout == page, \
        "run: build/bin/tutti describe markdown > docs/command-line.md"


def test_the_table_of_parameters_is_current(tutti):
    page = (ROOT / "docs" / "native-model.md").read_text()
    assert tutti("describe", "parameters").stdout in page, \
        "paste the output of: build/bin/tutti describe parameters"


def test_every_command_has_help_with_its_options_and_examples(tutti):
    assert {"run", "bench", "verify"} < set(commands())
    for command in commands():
        text, examples = tutti(command, "--help").stdout.split("\nExamples:\n")
        options = options_taken_by(command)
        assert options <= set(re.findall(r"-[-\w]+", text))
        own = re.findall(rf"^  (?:\w+ -n \d+ )?tutti {command}\b(.*)", examples, re.MULTILINE)
        assert own, command
        assert set(re.findall(r"(?<= )--[-\w]+", " ".join(own))) <= options


def test_help_is_a_command_too(tutti):
    assert tutti("help").stdout == tutti("--help").stdout
    assert tutti("help", "bench").stdout == tutti("bench", "--help").stdout
    assert "did you mean 'bench'" in tutti("help", "bnech").stderr


def test_the_man_page_renders_cleanly_with_every_option(tutti):
    result = execute("groff", "-man", "-ww", "-Tascii", "-P-cbou",
                     input=tutti("describe", "man").stdout)
    assert (result.returncode, result.stderr) == (0, "")
    for command in commands():
        section = re.search(rf"^   tutti {command}\n(.*?)Examples:", result.stdout, re.M | re.S)
        assert options_taken_by(command) <= set(re.findall(r"-[-\w]+", section[1]))


def test_the_version_is_the_projects(tutti):
    version = re.search(r"project\(Tutti VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert tutti("--version").stdout == f"tutti {version}\n"


@pytest.mark.parametrize("typed, expected", [
    ("ver", ["verify"]),
    ("run -n 4 --ranks-a", ["--ranks-as"]),
    ("run --compute ", ["measured", "none"]),
    ("run --compute=m", ["measured"]),
    ("run --platform i", ["infiniband", "island.xml"]),
    ("run --algorithm bc", ["bcast="]),
    ("run --algorithm bcast=bino", ["binomial"]),
    ("run --selector mp", ["mpich"]),
    ("run --quiet -n 4 is", ["island.xml"]),
    ("run -n ", []),
    ("run -n 4 ./app --ranks-a", []),
    ("bench -n 4 barr", ["barrier"]),
    ("bench barrier --algorithm dis", ["dissemination"]),
    ("nonsense --", []),
])
def test_bash_completes(tmp_path, typed, expected):
    (tmp_path / "island.xml").touch()
    tutti = shlex.quote(str(BIN / "tutti"))
    script = f"""
        source {shlex.quote(str(SHARE / "bash-completion" / "completions" / "tutti"))}
        COMP_LINE="tutti {typed}"
        COMP_POINT=${{#COMP_LINE}}
        _tutti {tutti} '{re.split("[ =]", typed)[-1]}'
        echo "${{COMPREPLY[@]}}" """
    assert sorted(output_of("bash", "-c", script, cwd=tmp_path).split()) == expected
