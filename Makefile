PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The labelled corpora and their scorer, which are not part of the project.
SHARED ?= ../shared
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: demo test lint accuracy

demo: $(VENV)/base.installed
	$(BIN)/ontoextract ingest examples/pages --store $(VENV)/demo-store
	$(BIN)/ontoextract query upcoming-deadlines --param from=2027-01-01 --store $(VENV)/demo-store

test: $(VENV)/test.installed
	$(BIN)/pytest -q

lint: $(VENV)/lint.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

accuracy: $(VENV)/base.installed
	$(BIN)/python benchmarks/accuracy.py $(SHARED)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/base.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

$(VENV)/%.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[$*]'
	touch $@
