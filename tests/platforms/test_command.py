"""What a port of the command could get wrong: names, bytes in pipes, threads and saved plans."""

import gzip
import json
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest
from running import BANNER, ROOT, product, refusal, run, save, sprat

MATRIX = BANNER + "2 3 3\n1 1 2\n1 3 0.5\n2 2 -4\n"
SUMS = [2.5, -4]
NAME = "größe 行列 🐟"


def native(*words):
    command = [ROOT / "build/release/sprat", *words]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.mark.parametrize("ending", [".mtx", ".mtx.gz", ".mtx.zst"])
def test_names_in_any_script(ending):
    Path(NAME).mkdir()
    target = save(f"{NAME}/{NAME}{ending}", "old")
    sprat("convert", save(f"{NAME}.txt", MATRIX), "-o", target)
    assert product(target) == SUMS
    assert list(Path(NAME).iterdir()) == [Path(target)]


def test_a_missing_file_is_named():
    assert refusal("mul", NAME) == f"{NAME}: No such file or directory\n"


def test_archives_with_such_names():
    with tarfile.open("a.tar.gz", "w:gz") as tar, zipfile.ZipFile("a.zip", "w") as zipped:
        for name in save("notes.txt", "0 0 1\n"), save(f"{NAME}.MTX", MATRIX):
            tar.add(name)
            zipped.write(name)
    for archive in "a.tar.gz", "a.zip":
        assert product(archive) == SUMS
        assert product(archive, "--member", f"{NAME}.MTX") == SUMS


def test_pipes_pass_every_byte():
    text = f"{BANNER}%\x1a\r\n{MATRIX.removeprefix(BANNER)}"
    assert product("-", input=gzip.compress(text.encode(), compresslevel=0)) == SUMS
    assert sprat("convert", save("a.mtx", MATRIX)) == MATRIX


@pytest.mark.parametrize("store", [[], ["--memory", "64K"]])
def test_a_plan_saved_on_either_platform_gives_the_same_bits_on_the_other(store):
    native("gen", "softbody", "300", "-o", "body.mtx")
    for pack in native, sprat:
        pack("pack", "body.mtx", "-o", f"{NAME}.sprat", *store)
        assert sprat("mul", f"{NAME}.sprat", *store) == native("mul", f"{NAME}.sprat", *store)
        assert sprat("convert", f"{NAME}.sprat") == Path("body.mtx").read_text()


def test_a_large_product_is_threaded_and_the_plain_loop_is_said_not_to_be():
    native("gen", "softbody", "3k", "-o", "body.mtx")
    done = run("bench", "--quick", "--json", "--threads", 2, "body.mtx")
    scores = json.loads(done.stdout)
    assert scores["threads"] == 2 and b"the plain loop has one thread and Sprat 2" in done.stderr
    assert scores["results"] and all(row["correct"] for row in scores["results"])
