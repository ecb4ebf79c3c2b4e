# Short cuts over CMake. Each first installs the packages that it lacks. See docs/building.md.

BUILD := build/release
PYTHON := build/venv/bin/python
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PREFIX ?= /usr/local

# make bench [ONLY=softbody,bcs*] [MATRICES=folder] [SEED=1] [SCALE=1] [FLAGS='--threads 1']
MATRICES ?= $(wildcard ../shared/matrices)
SEED ?= 1
SCALE ?= 1
LARGE := build/suite/seed-$(SEED)-scale-$(SCALE)/large
SYSTEMS := build/suite/seed-$(SEED)-scale-$(SCALE)/systems
REAL := build/suite/$(shell cd '$(MATRICES)' 2>/dev/null && pwd | cksum | cut -d' ' -f1)/real
SUBSET := $(if $(ONLY),--only '$(ONLY)')
PIP_INSTALL := -m pip install --quiet --no-deps --upgrade --target

# $(call compile,PACKAGE GROUPS,CMAKE OPTIONS,TARGET)
define compile
@scripts/need build $(1)
cmake --preset release --log-level=WARNING $(2) $(CMAKE_FLAGS) >/dev/null
cmake --build --preset release --parallel $(JOBS) --target $(3)
endef

.PHONY: all run test coverage bench bench-sweeps bench-solves results results-ready study install clean
.NOTPARALLEL:

all:
	$(call compile,,,all)

run:
	$(call compile,,,sprat_command)
	$(BUILD)/sprat gen softbody 50k -o build/softbody.mtx
	$(BUILD)/sprat mul build/softbody.mtx -o build/softbody-product.txt
	$(BUILD)/sprat info build/softbody.mtx
	$(BUILD)/sprat bench --quick build/softbody.mtx
	$(BUILD)/sprat solve build/softbody.mtx build/softbody-product.txt --compare -o build/softbody-solution.txt

test:
	$(call compile,test,-DSPRAT_TESTS=ON,all)
	ctest --preset release --parallel $(JOBS)

coverage:
	@scripts/need build test
	cmake --preset coverage --log-level=WARNING >/dev/null
	cmake --build --preset coverage --parallel $(JOBS) --target tests/all
	find build/coverage -name '*.gcda' -delete
	ctest --preset coverage --parallel $(JOBS)
	scripts/coverage.py build/coverage

bench: export MKLROOT ?= $(CURDIR)/build/venv
bench: export OMP_PROC_BIND ?= true
bench:
	$(call compile,bench $(if $(filter $(CURDIR)/%,$(MKLROOT)),mkl),-DSPRAT_BENCH=ON,sprat-peers sprat-cores)
	$(PYTHON) bench/make_suite.py $(LARGE) --seed $(SEED) --scale $(SCALE) $(SUBSET)
	$(if $(MATRICES),$(PYTHON) bench/make_suite.py $(REAL) --real '$(MATRICES)' $(SUBSET))
	$(BUILD)/sprat-peers $(LARGE) $(if $(MATRICES),$(REAL)) $(SUBSET) --tsv build/bench.tsv $(FLAGS)
	$(if $(ONLY),,$(if $(MATRICES),$(BUILD)/sprat-cores product 16 $(REAL)/*.csr))
	$(if $(ONLY),,$(BUILD)/sprat-cores product 64 $(LARGE)/*.csr)
	$(if $(ONLY),,$(BUILD)/sprat-cores setup 64 $(LARGE)/*.csr)
	$(if $(ONLY),,$(MAKE) --no-print-directory bench-sweeps)
	$(MAKE) --no-print-directory bench-solves

# make bench-sweeps [KINDS='lower upper symmetric ilu0 ic0'] [SWEEPS='--threads 1'], and the
# variables of make bench but FLAGS
KINDS ?= lower symmetric
bench-sweeps: export MKLROOT ?= $(CURDIR)/build/venv
bench-sweeps: export OMP_PROC_BIND ?= true
bench-sweeps:
	$(call compile,bench $(if $(filter $(CURDIR)/%,$(MKLROOT)),mkl),-DSPRAT_BENCH=ON,sprat-sweeps)
	$(PYTHON) bench/make_systems.py $(SYSTEMS) --seed $(SEED) --scale $(SCALE) $(SUBSET)
	$(if $(MATRICES),$(PYTHON) bench/make_suite.py $(REAL) --real '$(MATRICES)' $(SUBSET))
	for kind in $(KINDS); do \
	    $(BUILD)/sprat-sweeps $$kind $(SYSTEMS) $(if $(MATRICES),$(REAL)) $(SUBSET) \
	        --tsv build/sweeps-$$kind.tsv $(SWEEPS) || exit; done

# make bench-solves [SOLVES='--tables jacobi,expert'], and the variables of make bench but FLAGS
bench-solves: export MKLROOT ?= $(CURDIR)/build/venv
bench-solves:
	$(call compile,bench solves $(if $(filter $(CURDIR)/%,$(MKLROOT)),mkl),-DSPRAT_BENCH=ON,sprat-solves)
	$(PYTHON) $(PIP_INSTALL) build/package --no-build-isolation .
	$(PYTHON) bench/make_systems.py $(SYSTEMS) --seed $(SEED) --scale $(SCALE) $(SUBSET)
	$(PYTHON) bench/make_suite.py $(LARGE) --seed $(SEED) --scale $(SCALE) --only regression
	$(if $(MATRICES),$(PYTHON) bench/make_suite.py $(REAL) --real '$(MATRICES)' $(SUBSET))
	env -u OMP_PROC_BIND PYTHONPATH=build/package $(PYTHON) bench/solves/compare.py $(SYSTEMS) \
	    $(if $(MATRICES),--real $(REAL)) --tall $(LARGE)/regression.csr $(REAL)/Maragal_6.csr \
	    $(SUBSET) $(SOLVES)

# make results [MATRICES=folder] [TORCH=python] [RESULTS=--help] rewrites docs/results.md.
MEASURED = $(addprefix sprat-,peers cores sweeps solves saved) sprat_command softbody lsqr lanczos \
    $$(pkg-config --exists eigen3 && echo bench-eigen) \
    $$(pkg-config --exists PETSc && echo bench-petsc bench-petsc-solve sprat_petsc)
results: results-ready
	PYTHONPATH=build/package $(PYTHON) bench/results/publish.py --large $(LARGE) --systems $(SYSTEMS) \
	    $(if $(MATRICES),--real $(REAL)) $(if $(TORCH),--torch $(TORCH)) $(RESULTS)

results-ready: export MKLROOT ?= $(CURDIR)/build/venv
results-ready:
	$(call compile,bench solves python petsc $(if $(filter $(CURDIR)/%,$(MKLROOT)),mkl),-DSPRAT_BENCH=ON,$(MEASURED))
	$(PYTHON) $(PIP_INSTALL) build/package --no-build-isolation .
	$(if $(TORCH),$(TORCH) $(PIP_INSTALL) build/package-torch .)
	$(PYTHON) bench/make_suite.py $(LARGE) --seed $(SEED) --scale $(SCALE)
	$(PYTHON) bench/make_systems.py $(SYSTEMS) --seed $(SEED) --scale $(SCALE)
	$(if $(MATRICES),$(PYTHON) bench/make_suite.py $(REAL) --real '$(MATRICES)')

# make study [MATRICES=folder] rewrites docs/study.md.
SIMULATED_SCALE ?= 0.08
SIMULATED := build/suite/simulated-$(SIMULATED_SCALE)
study: export OMP_PROC_BIND ?= true
study:
	$(call compile,bench study,-DSPRAT_BENCH=ON,sprat-study)
	$(PYTHON) bench/make_suite.py $(LARGE) --seed $(SEED) --scale $(SCALE)
	$(if $(MATRICES),$(PYTHON) bench/make_suite.py $(REAL) --real '$(MATRICES)')
	$(PYTHON) bench/make_suite.py $(SIMULATED) --scale $(SIMULATED_SCALE) --only softbody,circuit,uniform
	$(PYTHON) bench/study/study.py $(LARGE) $(if $(MATRICES),$(REAL)) --simulated $(SIMULATED) $(FLAGS)

# Only the copying takes root, so that the build stays the user's; root may own the last manifest.
SUDO = $(shell mkdir -p '$(DESTDIR)$(PREFIX)' 2>/dev/null && [ -w '$(DESTDIR)$(PREFIX)' ] || echo sudo)
install: all
	@rm -f $(BUILD)/install_manifest.txt
	$(SUDO) env DESTDIR='$(DESTDIR)' "$$(command -v cmake)" --install $(BUILD) --prefix '$(PREFIX)'
	@[ -n '$(DESTDIR)' ] || [ "$$($(SUDO) id -u)" != 0 ] || $(SUDO) /sbin/ldconfig || true

clean:
	rm -rf build
