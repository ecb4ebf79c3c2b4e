"""info, bench and profile. No test depends on how fast anything is."""

import json
import math
import random
import re
import zipfile

import pytest
from binary import npz
from running import BANNER, ROOT, parse, refusal, save, sprat

COMPLEX = BANNER.replace("real", "complex")


def figures(*words):
    return json.loads(sprat(*words, "--json"))


@pytest.fixture(autouse=True)
def body(scratch_folder):
    sprat("gen", "softbody", "4x4x5", "-o", "body")


@pytest.mark.parametrize("line", ["info body", "bench body --quick", "profile 8"])
def test_the_manual_names_every_key(line):
    manual = (ROOT / "docs/command.md").read_text()
    keys = set(re.findall(r'"(\w+)":', sprat(*line.split(), "--json")))
    assert keys and not {key for key in keys if not re.search(rf"`{key}[`[]", manual)}


def test_info_counts_right():
    info = figures("info", save("a", BANNER + "3 5 5\n1 1 1\n1 2 2\n1 3 3\n1 5 4\n3 2 5\n"))
    lengths = info["row_lengths"]
    assert (info["rows"], info["cols"], info["entries"], info["csr_bytes"]) == (3, 5, 5, 76)
    assert (info["lower_bandwidth"], info["upper_bandwidth"]) == (1, 4)
    assert (lengths["min"], lengths["max"]) == (0, 4)
    assert lengths["deviation"] == pytest.approx(math.sqrt(26) / 3, rel=1e-5)
    assert [step["rows"] for step in lengths["histogram"]] == [1, 1, 0, 1]


@pytest.mark.parametrize("size, tolerance", [(100, 1e-5), (600, 0.02)])
def test_fill_ratios(size, tolerance):
    _, entries = parse(text := sprat("gen", "softbody", size))
    blocks = figures("info", save("a", text))["blocks"]
    assert (blocks["r"], blocks["c"]) == (3, 3)
    for r, c in (1, 1), (3, 3), (2, 5), (8, 1), (7, 8):
        stored = r * c * len({(i // r, j // c) for i, j in entries})
        assert blocks["fill"][r - 1][c - 1] == pytest.approx(stored / len(entries), rel=tolerance)


@pytest.mark.parametrize(
    "lower, expected",
    [
        ("2 1 1 2", "symmetric"),
        ("2 1 1 -2", "hermitian"),
        ("2 1 -1 -2", "skew-symmetric"),
        ("2 1 3 3", "pattern only"),
        ("2 2 1 2", "none"),
    ],
)
def test_symmetry(lower, expected):
    save("a", f"{COMPLEX}2 2 2\n1 2 1 2\n{lower}\n")
    assert figures("info", "a")["symmetry"] == expected


def test_info_shows_the_plan():
    info = figures("info", "body", "--force", "blocks r=2 c=3", "--float")
    assert info["scalar"] == "float" and "blocks" in info["plan"]
    assert all(group["technique"].startswith("blocks r=2 c=3") for group in info["strips"])
    assert sum(group["entries"] for group in info["strips"]) == info["entries"]
    info, text = figures("info", "body"), sprat("info", "body")
    for part in (
        "240 x 240",
        "3 x 3",
        info["plan"],
        str(info["plan_bytes"]),
        *info["why"].split("\n"),
    ):
        assert part in text


def test_bench_tries_and_checks_every_technique():
    bench = figures("bench", "body")
    plain, automatic, *forced = bench["results"]
    assert (plain["name"], automatic["name"]) == ("plain loop", "automatic")
    assert {"rows", "blocks", "scan"} <= {result["name"].split()[0] for result in forced}
    for result in bench["results"]:
        gain = plain["seconds"] - result["seconds"]
        assert result["correct"]
        assert result["gflops"] == pytest.approx(2e-9 * bench["entries"] / result["seconds"], 1e-4)
        assert result["speedup"] == pytest.approx(plain["seconds"] / result["seconds"], 1e-4)
        if abs(gain) > 0.01 * plain["seconds"]:
            paid = pytest.approx(result["setup_seconds"] / gain + 0.5, rel=0.01, abs=1)
            assert result["break_even"] == (paid if gain > 0 else None)


@pytest.mark.parametrize(
    "text, flags",
    [
        (COMPLEX + "2 3 3\n1 1 1 2\n1 3 -3 4\n2 2 5 -6\n", []),
        (COMPLEX + "2 3 3\n1 1 1 2\n1 3 -3 4\n2 2 5 -6\n", ["--float"]),
        (BANNER + "3 2 3\n1 1 inf\n2 2 nan\n3 1 1e-44\n", ["--float"]),
        (BANNER + "0 0 0\n", []),
    ],
)
def test_odd_matrices_are_measured_too(text, flags):
    assert "Speed-up over the plain loop" in sprat("bench", "--quick", save("a", text), *flags)
    assert figures("info", "a", *flags)["rows"] == int(text.split("\n")[1].split()[0])


def test_bench_with_one_technique():
    bench = figures("bench", "body", "--force", "scan streams=4", "--threads", 3)
    assert [result["name"] for result in bench["results"][2:]] == ["scan streams=4"]
    assert "nonsense" in refusal("bench", "body", "--force", "nonsense", status=2)


def test_profile_fills_its_table():
    table = figures("profile", 24, "--float")["gflops"]
    assert len(table) == 8 and all(len(row) == 8 and min(row) > 0 for row in table)
    assert sprat("profile", 24).count("\n  r=") == 8


def test_info_explains_the_terms_of_its_plan():
    text = sprat("info", "body", "--force", "slices")
    assert "SELL-C-sigma" in text and "BCSR" not in text and "Advice" not in text


def test_info_explains_the_terms_of_the_planners_reasons():
    reasons, terms = sprat("info", "body").split("\nWhy")[1].lower().split("\nterms")
    used = [word for word in ("cycles", "mirroring", "panel", "nodes", "runs") if word in reasons]
    assert "cycles" in used and all(f"\n  {word} " in terms for word in used)


def test_info_gives_index_bits_only_where_entries_have_an_index():
    assert " -  runs\n" in sprat("info", "body", "--force", "runs")
    assert " 16  rows plain\n" in sprat("info", "body", "--force", "rows plain")


def test_info_names_no_technique_for_a_matrix_without_entries():
    text = sprat("info", save("a", BANNER + "1 1 0\n"))
    assert "1 row " in text and "Blocks" not in text and "slices" not in text


def test_info_tells_rounding_from_a_real_difference():
    save("a", BANNER + "2 2 4\n1 1 4\n2 2 4\n1 2 1\n2 1 1.0000000000000002\n")
    assert "symmetric up to rounding; the triangles differ by up to 5.6e-17" in sprat("info", "a")
    assert figures("info", "a")["symmetry"] == "pattern only"
    save("a", BANNER + "2 2 4\n1 1 4\n2 2 4\n1 2 1\n2 1 2\n")
    assert "but not the values; the triangles differ by up to 0.25" in sprat("info", "a")


def test_info_advises_on_an_assembled_mesh():
    """A band in shuffled order, whose triangles differ in the last bit."""
    n, rng = 20_000, random.Random(1)
    place = rng.sample(range(n), n)
    rows, cols, data = list(place), list(place), [20] * n
    for i, j in ((i, i + d) for d in range(1, 9) for i in range(n - d)):
        value = rng.random()
        rows += place[i], place[j]
        cols += place[j], place[i]
        data += value, math.nextafter(value, 0)
    save("a", npz("coo", [n, n], zipfile.ZIP_STORED, row=rows, col=cols, data=data))
    advice, text = figures("info", "a")["advice"], sprat("info", "a")
    assert advice["renumber"] and "sprat_advise" in text and "reverse_cuthill_mckee" in text
    # Whether one triangle pays depends on the processor's caches.
    assert advice["declare_symmetry"] == ("symmetric=True" in text) == ("SPRAT_SYMMETRIC" in text)
    share = float(re.search(r"read (\d+)% of today's bytes", text)[1])
    assert share < (70 if advice["declare_symmetry"] else 100)
