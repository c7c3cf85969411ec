PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --no-compile --constraint constraints.txt

# On Linux, PyPI's torch brings 3 GB of CUDA, which is of no use without a GPU. `make TORCH_INDEX=` takes it anyway.
ifeq ($(shell uname -s)$(shell command -v nvidia-smi || command -v rocm-smi),Linux)
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
endif

# pip compiles nothing here, so Python must keep what it compiles on import.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test lint pytest

install: .venv/compiled

# torch goes first and alone, so that no other package chooses its build. pip fetches one package at a time, which is
# most of an install, so four fetch the pinned ones. If that fails, the last pip does it all.
.venv/installed: setup.cfg constraints.txt
	$(PYTHON) -m venv .venv
	$(if $(TORCH_INDEX),$(PIP) --no-deps --index-url $(TORCH_INDEX) --retries 0 --timeout 10 torch 2>/dev/null ||) \
		$(PIP) --no-deps torch
	-grep -v -e '^#' -e '^torch==' constraints.txt \
		| xargs -n 28 -P 4 $(BIN)/pip download --quiet --no-deps --dest .venv/wheels && $(PIP) --no-deps .venv/wheels/*
	rm -rf .venv/wheels
	$(PIP) --editable ".[test]"
	touch $@

# On all cores, and without the libraries' tests and their hundreds of other models. What fails is left to import.
.venv/compiled: .venv/installed
	$(BIN)/python -W ignore -m compileall -qq -j 0 -x '/(tests?|testing|transformers/models)/' .venv/lib || true
	touch $@

# Compiles only what the tests import, once and not in each worker. A failure is left for the tests to report.
.venv/imported: .venv/installed
	-$(BIN)/pytest --collect-only >/dev/null
	touch $@

demo: install
	$(BIN)/kpa summarize examples/library-survey.csv --compare-by year --out out

test: lint pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

pytest: .venv/installed
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder --durations 10
