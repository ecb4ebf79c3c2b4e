"""Saved plans in every command, and streaming them."""

import json
import os
import resource
import subprocess
from pathlib import Path

import pytest
from running import BANNER, COMMAND, product, refusal, save, sprat

SMALL = BANNER + "2 3 3\n1 1 1.5\n1 3 2\n2 2 -4\n"


@pytest.fixture
def body():
    sprat("gen", "softbody", 300, "-o", "body.mtx")
    sprat("pack", "body.mtx", "-o", "body.sprat")
    sprat("pack", "body.mtx", "--memory", "16K", "-o", "small.sprat")


def info(*words):
    return json.loads(sprat("info", "--json", *words))


def test_every_command_takes_a_plan(body):
    for words in ["mul"], ["mul", "--transpose"], ["convert"]:
        assert sprat(*words, "body.sprat") == sprat(*words, "body.mtx")
    assert info("body.sprat") | {"setup_seconds": 0} == info("body.mtx") | {"setup_seconds": 0}
    assert "automatic" in sprat("bench", "--quick", "body.sprat")
    sprat("pack", "body.sprat", "-o", "again.sprat")
    assert Path("again.sprat").read_bytes() == Path("body.sprat").read_bytes()


def test_a_plan_is_kept_unless_a_flag_asks_for_another():
    sprat("pack", save("a.mtx", SMALL), "--float", "--force", "nodes", "-o", "a.sprat")
    os.rename("a.sprat", "any name")
    assert "nodes" in info("any name")["plan"]
    assert product("any name") == [3.5, -4]
    forced = info("any name", "--force", "rows")
    assert "rows" in forced["plan"] and forced["scalar"] == "float"
    assert sprat("convert", "any name") == sprat("convert", "a.mtx")


def test_streaming_gives_the_resident_bits(body):
    sprat("mul", "body.mtx", "-o", "x.txt")
    resident = sprat("mul", "small.sprat", "x.txt")
    for memory, threads in ("16K", 1), ("16K", 3), ("1M", 2):
        assert (
            sprat("mul", "small.sprat", "x.txt", "--memory", memory, "--threads", threads)
            == resident
        )


@pytest.mark.parametrize("flags", [[], ["--float"]])
def test_streaming_complex_numbers_and_short_vectors(flags):
    x = save("x.txt", "1 1\n2 0\n0 -1\n")
    pairs = BANNER.replace("real", "complex") + "1 3 1\n1 3 0 2\n"
    for text, y in (SMALL, [1.5 - 0.5j, -8]), (pairs, [2]), (BANNER + "1 3 0\n", [0]):
        sprat("pack", save("a.mtx", text), "--memory", "16K", "-o", "a.sprat", *flags)
        assert product("a.sprat", x, "--complex", "--memory", "16K") == y


def test_a_store_that_is_too_small_is_told_what_it_needs(body):
    sprat("pack", "body.sprat", "--memory", "128K", "-o", "large.sprat")
    needed = refusal("mul", "large.sprat", "--memory", "16K").split("needs --memory ")[1].split()[0]
    assert sprat("mul", "large.sprat", "--memory", needed) == sprat("mul", "large.sprat")


@pytest.mark.parametrize(
    "line, status, cause",
    [
        ("pack body.mtx", 2, "-o FILE.sprat"),
        ("pack body.mtx -o a.sprat.gz", 2, "-o FILE.sprat"),
        ("pack body.mtx -o no/a.sprat", 1, "no/a.sprat: cannot write"),
        ("pack body.mtx --memory 8K -o a.sprat", 1, "16384"),
        ("mul body.mtx --memory 64K", 2, "sprat pack --memory"),
        ("mul body.sprat --memory 64K", 1, "body.sprat: it was not planned for a local store"),
        ("mul small.sprat --memory 64K --transpose", 2, "excludes --transpose"),
        ("mul small.sprat --memory 64K --float", 1, "holds doubles"),
        ("mul body.sprat --max-memory 1K", 1, "--max-memory"),
        ("mul none.sprat", 1, "none.sprat: cannot read"),
        ("mul none.sprat --memory 64K", 1, "none.sprat: cannot read"),
    ],
)
def test_refusals(body, line, status, cause):
    assert cause in refusal(*line.split(), status=status)


@pytest.mark.parametrize("flags", [[], ["--memory", "16K"]])
def test_a_damaged_file_is_refused_by_name_and_writes_nothing(body, flags):
    whole = Path("small.sprat").read_bytes()
    middle = len(whole) // 2
    for content, cause in [
        (whole[:middle], "cut short"),
        (whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :], "damaged"),
        (whole.replace(b"\r\n", b"\n"), "not a saved plan"),
        (SMALL * 9, "not a saved plan"),
    ]:
        message = refusal("mul", save("bad.sprat", content), "-o", "y.txt", *flags)
        assert message.startswith("bad.sprat: ") and cause in message
        assert not os.path.exists("y.txt")


@pytest.mark.parametrize("flags", [[], ["--memory", "16K"]])
def test_the_memory_limit_counts_the_vectors(flags):
    sprat("pack", save("a.mtx", BANNER + "1 200000 1\n1 1 7\n"), "--memory", "16K", "-o", "a.sprat")
    assert "a.sprat: this needs" in refusal("mul", "a.sprat", "--max-memory", "1M", *flags)
    assert product("a.sprat", "--max-memory", "2M", *flags) == [7]


def test_a_plan_in_a_pipe_is_named_as_one(body):
    assert "saved plan" in refusal("mul", "-", input=Path("body.sprat").read_bytes())


def test_a_plan_ten_times_the_memory_limit():
    if b"__asan_init" in Path(COMMAND).read_bytes():
        pytest.skip("AddressSanitizer does not run under a memory limit")
    cap = 4 << 20
    with subprocess.Popen(
        [COMMAND, "gen", "random", "3000x20000", "--per-row", "1500"], stdout=subprocess.PIPE
    ) as generator:
        sprat("pack", "-", "--memory", "64K", "-o", "large.sprat", stdin=generator.stdout)
    assert os.path.getsize("large.sprat") > 10 * cap
    capped = {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap)),
        "env": os.environ | {"OMP_STACKSIZE": "128K", "OMP_NUM_THREADS": "2"},
    }
    assert sprat("mul", "large.sprat", "--memory", "64K", **capped) == sprat("mul", "large.sprat")
    assert "out of memory" in refusal("mul", "large.sprat", **capped)
