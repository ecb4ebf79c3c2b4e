"""Help, bad usage, progress, completion, and the manuals."""

import os
import pty
import re
import select
import subprocess
from pathlib import Path

import pytest
from running import BANNER, COMMAND, ROOT, refusal, run, sprat

OVERVIEW = sprat("--help")
COMMANDS = re.findall(r"^  (\w+)  ", OVERVIEW, re.M)


def shell(script):
    path = {"PATH": f"{Path(COMMAND).parent}:{os.environ['PATH']}"}
    words = ["bash", "-e", "-o", "pipefail", "-c", script]
    done = subprocess.run(words, env=os.environ | path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_version_and_overview():
    assert re.fullmatch(r"sprat \d+\.\d+\.\d+\n", sprat("--version"))
    assert refusal(status=2) == OVERVIEW
    assert {"mul", "info", "bench", "profile", "gen", "convert"} <= set(COMMANDS)


@pytest.mark.parametrize(
    "line, cause",
    [
        ("multiply a", "'multiply' is not a command"),
        ("mul", "too few"),
        ("mul a b c", "too many"),
        ("mul a --json", "no option --json"),
        ("mul a -xy", "no option -x"),
        ("info a -o b", "no option -o"),
        ("mul a -o", "-o needs a value"),
        ("mul - -", "only one"),
        ("mul a --threads 0", "from 1 to"),
        ("mul a --threads 2.5", "whole number"),
        ("mul a --measure nan", "seconds"),
        ("mul a --base 2", "from 0 to 1"),
        ("mul a --shape 3x", "--shape takes"),
        ("mul a --max-memory lots", "a size"),
        ("convert a b", "too many"),
        ("mul a --tr", "is it --transpose?"),
        ("info a --mem 8G", "is it --member?"),
        ("mul a --out=y", "is it --output?"),
        ("convert a -o b.csv", "Matrix Market"),
        ("gen cube 5", "softbody, stencil"),
        ("gen random 0x5", "SIZE takes"),
        ("gen random 0X5", "SIZE takes"),
        ("gen softbody 1", "at least"),
        ("gen stencil 9x9 --per-row 7", "5 or 9"),
        ("gen stencil 9kx9kx9k", "the limit"),
        ("profile 1M", "at most"),
    ],
)
def test_bad_usage(line, cause):
    assert cause in refusal(*line.split(), status=2)


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_the_examples_in_the_help_run(command):
    sprat("gen", "softbody", 100, "-o", "body.mtx")
    examples = sprat(*command.split(), "--help").split("Examples:\n")[1]
    shell(examples.replace("sprat profile\n", "sprat profile 24\n"))


@pytest.mark.parametrize("page", ["command.md", "files.md", "local-store.md"])
def test_the_examples_in_the_docs_run(page):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)
    examples = [block for block in blocks if "sprat-saved" not in block]  # the rest are benchmarks
    assert examples
    shell("".join(examples))


@pytest.mark.parametrize("page", ["docs/command.md", "cli/sprat.1"])
def test_the_manuals_name_every_command_and_flag(page):
    text = (ROOT / page).read_text().replace("\\-", "-")
    for command in COMMANDS:
        for word in command, *re.findall(r"--[a-z-]+", sprat("help", command)):
            assert word in text


@pytest.mark.parametrize(
    "typed, offered", [("co", "convert"), ("mul --tr", "--transpose"), ("gen so", "softbody")]
)
def test_completion(typed, offered):
    script = f"""source '{ROOT}/cli/completion.bash'
        COMP_WORDS=(sprat {typed}) COMP_CWORD={len(typed.split())}
        _sprat sprat; echo "${{COMPREPLY[@]}}" """
    assert shell(script) == offered + "\n"


def test_progress_shows_only_on_a_terminal():
    text = (BANNER + "1 1 1\n1 1 7\n").encode()
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [COMMAND, "mul", "-"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
    ) as process:
        assert select.select([screen], [], [], 60)[0]
        assert b"reading the matrix" in os.read(screen, 200)
        assert process.communicate(text)[0] == b"7\n"
    assert os.read(screen, 4096).endswith(b"\r\x1b[K")
    assert not run("mul", "-", input=text).stderr
