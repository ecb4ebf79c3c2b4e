"""Runs the tests of ../cli, given beside this folder, on the command of another platform."""

import os
import sys
from collections import Counter
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "cli"))
from running import COMMAND

NOT_ON_WINDOWS = {
    "test_a_failed_write_leaves_the_old_file_alone": "resource limits",
    "test_a_kill_leaves_no_half_file": "signals",
    "test_a_full_disk_and_a_closed_pipe_are_errors": "signals",
    "test_output_respects_what_is_there": "links and modes",
    "test_the_output_keeps_a_link_and_its_permissions": "links and modes",
    "test_the_output_may_be_a_named_pipe": "named pipes",
    "test_a_terminal_sees_the_residual_fall": "terminals",
    "test_progress_shows_only_on_a_terminal": "terminals",
    "test_names_and_comments_stay_text": "file names",
}
TOO_SLOW_UNOPTIMISED = "test_the_examples_in_the_docs_run", "test_a_plan_ten_times_the_memory_limit"


def pytest_collection_modifyitems(items):
    """Keeps SPRAT_TEST_PERCENT of each test's cases, and at least its first."""
    step, seen, kept = 100 // int(os.environ.get("SPRAT_TEST_PERCENT", 100)), Counter(), []
    for item in items:
        name = item.originalname
        if Path(COMMAND).parent.name == "wine" and name in NOT_ON_WINDOWS:
            item.add_marker(pytest.mark.skip(f"it needs POSIX's {NOT_ON_WINDOWS[name]}"))
        if name in TOO_SLOW_UNOPTIMISED:
            item.add_marker(pytest.mark.skip("it is too slow unoptimised"))
        if seen[name] % step == 0 or item.path.parent == Path(__file__).parent:
            kept.append(item)
        seen[name] += 1
    items[:] = kept


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
