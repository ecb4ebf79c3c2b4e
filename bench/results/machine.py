"""Describe this machine, this build and the peers that are installed."""

import os
import platform
import re
import subprocess
from importlib import metadata
from pathlib import Path

import scipy.sparse as sp
import sprat


def output_of(*command: str) -> str:
    """Nothing if the command fails."""
    plain = {**os.environ, "LC_ALL": "C"}
    done = subprocess.run(command, env=plain, capture_output=True, text=True, check=False)
    return "" if done.returncode else done.stdout.strip()


def cmake_setting(build: Path, name: str) -> str:
    found = re.search(rf"^{name}:\w+=(.*)", (build / "CMakeCache.txt").read_text(), re.MULTILINE)
    return found[1] if found else ""


def mkl_version(build: Path) -> str:
    header = Path(cmake_setting(build, "MKL_INCLUDE"), "mkl_version.h")
    text = header.read_text(errors="replace") if header.exists() else ""
    return ".".join(re.findall(r"#define __INTEL_MKL(?:_UPDATE)?__ +(\d+)", text))


def python_version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return ""


def peers(build: Path, torch_python: str) -> dict[str, str]:
    """The version of each, which is empty if it is not installed."""
    ask_torch = "from importlib.metadata import version; print(version('torch'))"
    libraries = {"librsb": "librsb", "Eigen": "eigen3", "PETSc": "PETSc"}
    return {
        "MKL": mkl_version(build),
        **{peer: output_of("pkg-config", "--modversion", name) for peer, name in libraries.items()},
        **{peer: python_version(peer) for peer in ("SciPy", "ilupp", "PyAMG", "scikit-learn")},
        "PyTorch": torch_python and output_of(torch_python, "-c", ask_torch),
    }


def describe(build: Path) -> dict[str, str]:
    cpu = dict(re.findall(r"^ *(.+?): +(.*)", output_of("lscpu"), re.MULTILINE))
    processor = cpu.get("Model name", "unknown processor")
    if "CPU family" in cpu:
        processor += f" (family {cpu['CPU family']}, model {cpu['Model']})"
    caches = (f"{level}: {size}" for level, size in cpu.items() if re.match("L[23]", level))
    return {
        "version": sprat.__version__,
        "processor": processor,
        "threads": str(len(os.sched_getaffinity(0))),
        "kind": "a virtual machine" if "Hypervisor vendor" in cpu else "a physical machine",
        "caches": "; ".join(caches),
        "isa": sprat.tune(sp.eye_array(2)).info.isa,
        "system": platform.freedesktop_os_release()["PRETTY_NAME"],
        "compiler": output_of(cmake_setting(build, "CMAKE_C_COMPILER"), "--version").split("\n")[0],
    }
