"""The binary files of NumPy, SciPy, PETSc and MATLAB, and the formats that are only named."""

import ctypes.util
import gzip
import os
import struct
from pathlib import Path

import pytest
from binary import CSR, PETSC, SAMPLES, full, mat, npy, npz, petsc, sparse, zipped
from running import dense, product, refusal, run, save

A = [[2, 0, 5], [0, 7.5, 0]]


def usable(content):
    """Saves the file, and skips the test if it is MATLAB's and the build has no libmatio."""
    save("a", content)
    if b"built without libmatio" in run("convert", "a", status=None).stderr:
        pytest.skip("Sprat was built without libmatio")
    return "a"


@pytest.mark.parametrize("name", SAMPLES)
def test_plain_piped_and_archived(name, tmp_path):
    content = SAMPLES[name]
    archive = zipped({"README": "About it", name + ".gz": gzip.compress(content)})
    assert dense(usable(content)) == A
    assert dense("-", input=content, env=os.environ | {"TMPDIR": str(tmp_path)}) == A
    assert dense(save("b", archive)) == A
    assert sorted(os.listdir()) == ["a", "b"]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_that_is_cut_short_is_refused(name):
    usable(SAMPLES[name])
    for cut in [len(SAMPLES[name]) // 2] if name.endswith(".npz") else [3, 8]:
        assert refusal("convert", save("cut", SAMPLES[name][:-cut])).startswith("cut")


@pytest.mark.parametrize(
    "content",
    [
        npy([1, 10, 100], "|i1"),
        npy([1, 10, 100], ">u2", (1, 3)),
        zipped({"arr_0.npy": npy([1, 10, 100], "<i8")}),
        npz("coo", [3], coords=npy([2, 0, 1], "<i4", (1, 3)), data=[100, 1, 10]),
        SAMPLES["aij.petsc"],
        SAMPLES["v7.mat"],
    ],
    ids=range(6),
)
def test_vectors(content):
    assert product(save("m", SAMPLES["csr.npz"]), usable(content)) == [502, 75]


@pytest.mark.parametrize(
    "content",
    [
        npz("csr", [2, 3], **CSR | {"data": npy([2 + 1j, 5 + 3j, 7.5 + 2j], "<c16")}),
        petsc(PETSC, [2, 1, 5, 3, 7.5, 2]) + petsc([1211214, 1], [1, 1]),
        mat(sparse("A", imaginary=[1, 2, 3])),
    ],
    ids=["scipy", "petsc", "matlab"],
)
def test_complex_values(content):
    assert dense(usable(content)) == [[2 + 1j, 0, 5 + 3j], [0, 7.5 + 2j, 0]]


@pytest.mark.parametrize(
    "code, numbers, noted",
    [
        ("f", [4, 0.5, -1, 0], True),
        ("f", [k / 7 for k in range(1, 41)], True),
        ("f", [4, 0, -1, 0], True),
        ("f", [2, 0, -1, -0.0, 0, 0], True),
        ("f", [part for k in range(1, 21) for part in (k / 7, 0)], True),
        ("d", [4, -1, 0], False),
        ("d", [4096, -1024], False),
        ("d", [1e6, 1, -0.5], False),
        ("d", range(1000), False),
        ("d", [0, 0], False),
        ("d", [k / 7 for k in range(1, 41)], False),
        ("d", [0.01, -0.02] * 20, False),
        ("d", [4, -1, 1 + 2**-22], False),
    ],
)
def test_petsc_values_that_look_like_pairs_of_floats(code, numbers, noted):
    values = struct.pack(f">{len(numbers)}{code}", *numbers)
    save("a", petsc([1211214, len(values) // 8], []) + values)
    assert (b"single-precision complex" in run("convert", "a").stderr) == noted


@pytest.mark.parametrize(
    "content, listed, member",
    [
        (mat(sparse("K", (1, 0, 1)), sparse("M")), "K, M", "M"),
        (petsc(PETSC, [1, 1, 1]) + petsc(PETSC, CSR["data"]), "1, 2", "2"),
        (zipped({"K.npy": npy([1]), "M.npy": SAMPLES["rows.npy"]}), "K.npy, M.npy", "M"),
    ],
    ids=["matlab", "petsc", "numpy"],
)
def test_one_of_several_matrices_must_be_chosen(content, listed, member):
    assert f"--member from {listed}" in refusal("convert", usable(content))
    assert dense("a", "--member", member) == A


FAULTS = {
    "column 3 is outside 0 to 2": npz("csr", [2, 3], **CSR | {"indices": [0, 3, 1]}),
    "pointer 1 is 4": npz("csr", [2, 3], **CSR | {"indptr": [0, 4, 3]}),
    "too few indices": npz("csr", [2, 3], **CSR | {"indices": [0]}),
    "the shape needs 4": npz("csr", [3, 3], **CSR),
    "outside 0 to 2147483647": npz("csr", [2, 2**31], **CSR),
    "do not say whether": npz("lil", [2, 3], **CSR),
    "save_npz": npy(b"", "|O", ()),
    "three dimensions": npy([1], shape=(1, 1, 1)),
    "more data follows": npy([1]) + npy([2]),
    "without all its numbers": npy([1], shape=(2_000_000_000, 1000)),
    "without all its rows' lengths": petsc([1211216, 2_000_000_000, 3, 3], []),
    "do not add up": petsc([1211216, 2, 3, 3, 2, 2, 0, 2, 1], [1, 1, 1]),
    "row 2 is outside 0 to 1": mat(sparse("A", (0, 2, 0))),
    "damaged or cut short": mat(
        full("n", [1, 1], [3]).replace(b"\x40", b"\x44", 1), sparse("A"), compressed=False
    ),
    "does not hold what it claims": mat(full("A", [40_000, 40_000], [1])),
    "incorrect data check": mat(sparse("A"))[:-1] + b"?",
    "--max-memory": npz("csr", [1, 1], **CSR | {"data": [0] * 200_000}),
    "HDF5": b"\x89HDF\r\n\x1a\n" + bytes(99),
    "Parquet": b"PAR1\x15\4\0",
    "pickle": b"\x80\4\x95\0",
    "RDS": gzip.compress(b"X\n\0\0\0\3\0"),
    "Excel": zipped({"[Content_Types].xml": "<?xml", "xl/workbook.xml": "<?xml"}),
    "no known format": bytes(range(256)),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_refusals(cause):
    assert cause in refusal("convert", usable(FAULTS[cause]), "--max-memory", "1M")


def version_73():
    """A full matrix as libmatio writes it through HDF5."""
    name = ctypes.util.find_library("matio")
    usable(SAMPLES["v6.mat"])
    matio = ctypes.CDLL(name) if name else pytest.skip("libmatio is not found")
    matio.Mat_CreateVer.restype = matio.Mat_VarCreate.restype = ctypes.c_void_p
    file = ctypes.c_void_p(matio.Mat_CreateVer(b"v73", None, 0x200))
    if not file:
        pytest.skip("libmatio was built without HDF5")
    shape, values = (ctypes.c_size_t * 2)(2, 3), (ctypes.c_double * 6)(2, 0, 0, 7.5, 5, 0)
    variable = ctypes.c_void_p(matio.Mat_VarCreate(b"A", 6, 9, 2, shape, values, 0))
    matio.Mat_VarWrite(file, variable, 0)
    matio.Mat_VarFree(variable)
    matio.Mat_Close(file)
    return Path("v73").read_bytes()


def test_hdf5_prints_nothing_about_a_damaged_file():
    content = version_73()
    assert dense(save("a", content)) == A
    for damaged in content[:-99], content[:600], content.replace(b"TREE", b"TREF"):
        assert refusal("convert", save("a", damaged)).count("\n") == 1
