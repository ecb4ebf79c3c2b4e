"""What release 1.0.0 printed and exported is still there. `run` builds its command on today's
libraries, so both commands make the same plans."""

import ast
import inspect
import json
import os
import re
import subprocess
from pathlib import Path

import pytest
import sprat

OLD = Path(os.environ["SPRAT_OLD"])
COMMANDS = OLD / "sprat-1.0.0", os.environ["SPRAT_COMMAND"]
MEASURED = re.compile(r"seconds?|gflops|speedup|share_of_bandwidth|break_even")
MATRICES = {
    "unsymmetric": "real general\n2 2 3\n1 1 4\n1 2 1\n2 1 1.0000000000000002",
    "rectangular": "integer general\n2 3 2\n1 3 5\n2 1 -1",
    "hermitian": "complex hermitian\n2 2 2\n1 1 1 0\n2 1 2 3",
    "skew": "real skew-symmetric\n3 3 1\n3 1 2",
    "empty": "pattern general\n3 3 0",
}


def both(line, given=None):
    return [
        subprocess.run(
            [command, *line.split()], input=given, capture_output=True, check=True
        ).stdout
        for command in COMMANDS
    ]


def assert_kept(old, new, path=""):
    if isinstance(old, dict):
        for key in old:
            assert_kept(old[key], new[key], f"{path}/{key}")
    elif isinstance(old, list):
        for pair in zip(old, new, strict=True):
            assert_kept(*pair, path)
    elif MEASURED.search(path):
        assert new is None or isinstance(new, int | float), path
    else:
        assert new == old, path


def assert_same_json(line, given=None):
    old, new = map(json.loads, both(f"{line} --json", given))
    assert old
    assert_kept(old, new)


@pytest.mark.parametrize("kind", ["softbody 300", "stencil 20x20", "powerlaw 2k --seed 7"])
@pytest.mark.parametrize("flags", ["", "--float --force scan"])
def test_a_generated_matrix_and_its_figures(kind, flags):
    old, new = both(f"gen {kind}")
    assert new == old
    assert_same_json(f"info - {flags}", old)


@pytest.mark.parametrize("text", MATRICES.values(), ids=MATRICES)
def test_a_small_matrix(text):
    given = f"%%MatrixMarket matrix coordinate {text}\n".encode()
    assert_same_json("info -", given)
    for line in "mul -", "mul - --transpose", "convert -":
        old, new = both(line, given)
        assert new == old


def test_the_keys_of_bench_and_profile():
    assert_same_json("bench -", both("gen softbody 100")[0])
    assert_same_json("profile 8")


@pytest.mark.parametrize(
    "name", ["mul", "info", "bench", "profile", "report", "convert", "pack", "gen"]
)
def test_a_command_keeps_its_flags(name):
    old, new = (
        set(re.findall(rb"-[a-z-]+", page.split(b"Options:")[1])) for page in both(f"help {name}")
    )
    assert b"--threads" in old and old <= new


def test_python_keeps_its_names_and_parameters():
    def check(owner, nodes):
        for node in nodes:
            if isinstance(node, ast.ClassDef):
                check(getattr(sprat, node.name), node.body)
            elif isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
                today = getattr(owner, node.name)
                now = list(inspect.signature(getattr(today, "fget", today)).parameters)
                assert now[: len(node.args.args)] == [arg.arg for arg in node.args.args]
                assert set(now) >= {arg.arg for arg in node.args.kwonlyargs}
                checked.append(node.name)

    checked = []
    check(sprat, ast.parse((OLD / "python/sprat/_operator.py").read_text()).body)
    assert {"tune", "load", "dot", "info"} <= set(checked)
