"""The report, read back as a browser would read it."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from pathlib import Path

import pytest
from running import BANNER, refusal, run, save, sprat


class Page(HTMLParser):
    def __init__(self, *words):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.source = run("report", *words).stdout.decode(errors="replace")
        self.feed(self.source)
        assert not re.search(r"\b(nan|inf)\b", self.text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data

    def part(self, name):
        return re.search(rf"<(\w+)[^>]* id={name}\b[^>]*>(.*?)</\1>", self.source, re.S)[2]

    def bars(self, name):
        rows = re.findall(r"<th>(.*?)<td>.*?<td>(.*)", self.part(name))
        return {label: figure.split("</small> ")[-1] for label, figure in rows}

    def heat(self, name):
        return [float(value) for value in re.findall(r"<span.*?>(.*?)</span>", self.part(name))]


def in_bytes(figure):
    amount, unit = figure.replace("&minus;", "-").split()
    return float(amount) * {"B": 1, "kB": 1e3, "MB": 1e6}[unit]


def test_a_mesh():
    sprat("gen", "softbody", 300, "-o", "body.mtx")
    page = Page("body.mtx", "--force", "runs symmetric")
    assert not page.attributes & {"src", "href"} and "url(" not in page.source
    assert {"plain loop", "the plan", "rows plain", "bins"} <= set(page.bars("speeds"))
    assert page.bars("speeds")["plain loop"] == "1.00&times;"

    dense, fill, predicted = map(page.heat, ("dense", "fill", "predicted"))
    assert fill[2 * 8 + 2] == 1 and fill[-1] > 1.5
    expected = [speed / ratio for speed, ratio in zip(dense, fill, strict=True)]
    assert predicted == pytest.approx(expected, rel=0.02, abs=0.02)
    measured = [float(v) for v in re.findall(r"<small>(.*?)<", page.part("predicted"))]
    assert float(re.search(r"best.*?<small>(.*?)<", page.part("predicted"))[1]) == max(measured)

    *steps, plan = map(in_bytes, page.bars("bytes").values())
    assert sum(steps) == pytest.approx(plan, rel=0.02)
    assert in_bytes(page.bars("bytes")["symmetry"]) < -0.2 * steps[0]
    shares = [float(share[:-1]) for share in page.bars("threads").values()]
    assert sum(shares) == pytest.approx(100, abs=0.5)


def test_the_picture_and_the_histogram_of_a_small_matrix():
    save("a.mtx", BANNER + "3 4 4\n1 1 1\n1 2 2\n1 4 3\n3 3 4\n")
    page = Page("a.mtx", "--force", "scan")
    assert re.findall(r"M(\d) (\d)\.5h(\d)", page.part("cells")) == [
        ("0", "0", "2"),
        ("3", "0", "1"),
        ("2", "2", "1"),
    ]
    (colour,) = set(re.findall(r"stroke='(.*?)'", page.part("cells")))
    assert f"{colour}'></i>scan" in page.source
    assert page.bars("lengths") == {"0": "1", "1": "1", "2-3": "1"}
    assert "Its size" in page.part("limit")


@pytest.mark.parametrize("stride, scattered", [(1, False), (7919, True)])
def test_scattered_columns_get_advice(stride, scattered):
    """Complex, so that no time goes into block shapes."""
    entries = [f"{k // 20 + 1} {k * stride % 400000 + 1} 1 {k}\n" for k in range(40000)]
    entries += [f"{2001 + k // 20} {k * stride % 400000 + 1} {k} 1\n" for k in range(40000)]
    save("a.mtx", BANNER.replace("real", "complex") + "4000 400000 80000\n" + "".join(entries))
    page = Page("a.mtx")
    assert ("Scattered" in page.part("limit")) == ("Renumber" in page.part("advice")) == scattered
    assert "real values only" in page.text and "Skipped blocks" in page.text


@pytest.mark.parametrize("shape", ["0 0", "5 0", "7 7"])
def test_no_entries(shape):
    assert "has no entries" in Page(save("a.mtx", f"{BANNER}{shape} 0\n")).text


def test_names_and_comments_stay_text():
    name, comment = "<img src=x>&amp;'\" é.mtx", "% </pre><script>alert(1)</script> &lt; %s%n"
    os.mkdir("private")
    page = Page(save(f"private/{name}", f"{BANNER}{comment}\n% {'long ' * 9999}\n2 2 0\n"))
    assert page.text.count(name) == 2 and comment in page.text
    assert not page.tags & {"img", "script"}
    assert "private" not in page.source and len(page.source) < 20000


def test_the_output_file():
    save("a.mtx", BANNER + "2 2 0\n")
    assert "end it in .html" in refusal("report", "a.mtx", "-o", "a.mtx", status=2)
    assert "nowhere/r.html" in refusal("report", "a.mtx", "-o", "nowhere/r.html")
    sprat("report", "a.mtx", "-o", "r.html")
    assert "bad.mtx:" in refusal("report", save("bad.mtx", BANNER + "2 2 1\n"), "-o", "r.html")
    assert Path("r.html").read_text().endswith("</html>\n")
    assert sorted(os.listdir()) == ["a.mtx", "bad.mtx", "r.html"]


def test_the_output_keeps_a_link_and_its_permissions():
    Path(save("private.html", "old")).chmod(0o600)
    os.symlink("private.html", "link.html")
    sprat("report", save("a.mtx", BANNER + "2 2 0\n"), "-o", "link.html")
    assert Path("link.html").is_symlink() and os.stat("private.html").st_mode & 0o777 == 0o600
    assert Path("private.html").read_text().endswith("</html>\n")


def test_the_output_may_be_a_named_pipe():
    os.mkfifo("pipe.html")
    with (
        subprocess.Popen(["timeout", "300", "cat", "pipe.html"], stdout=subprocess.PIPE) as reader,
        ThreadPoolExecutor() as pool,
    ):
        page = pool.submit(reader.stdout.read)
        sprat("report", save("a.mtx", BANNER + "2 2 0\n"), "-o", "pipe.html")
    assert page.result().endswith(b"</html>\n") and Path("pipe.html").is_fifo()
