"""Read a measurement's raw file. Its first line is the command, and the rest is the output."""

import re
from collections import defaultdict

Record = dict[str, str]
Records = dict[str, dict[str, Record]]  # by set of matrices, then by matrix

NUMBER = r"-?(?:[0-9.]+(?:e[-+][0-9]+)?|nan|inf)"
FIELDS = {"case": r"(?P<case>[^\s,]+)", "phrase": r"(?P<case>[^\s,]+(?:, [^\s,]+)*)", "_": NUMBER}


def pattern_of(line: str) -> re.Pattern[str]:
    """Any run of blanks stands for a blank. A number at the end must be a whole word."""
    pieces = re.split(r"\{(\w+)\}", line)
    pieces[::2] = [re.escape(words).replace(r"\ ", " +") for words in pieces[::2]]
    pieces[1::2] = [FIELDS.get(key, f"(?P<{key}>{NUMBER})") for key in pieces[1::2]]
    return re.compile(rf"^ *{''.join(pieces)}(?![\w.])", re.MULTILINE)


def parse(output: str, lines: tuple[str, ...]) -> Records:
    """Measurement explains `lines`. Figures in such lines belong to a set without a name."""
    records: Records = defaultdict(lambda: defaultdict(dict))
    for line in lines:
        for match in pattern_of(line).finditer(output):
            record = match.groupdict()
            records[""][record.pop("case", "")].update(record)
    if not lines:
        for group, case, key, value in (row.split("\t") for row in output.splitlines()):
            if case:
                records[group][case][key] = value
    return records
