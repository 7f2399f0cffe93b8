PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The labelled corpora and their scorer, which are not part of the project.
SHARED ?= ../shared
# The spaCy models that `search` uses. `make models` fetches them.
MODELS ?= $(VENV)/models
export ONTOEXTRACT_MODELS ?= $(abspath $(MODELS))
# The accessibility checker that the browser tests run.
AXE_VERSION := 4.14.1
PAGES ?= examples/pages
EVENTS ?= 20000
# `newest` installs the pins in constraints.txt. `lowest` lets constraints-lowest.txt override them.
VERSIONS ?= newest
PINS_newest := constraints.txt
PINS_lowest := constraints-lowest.txt constraints.txt
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint $(VENV)/pins.txt --editable

.PHONY: demo test test-quick lint accuracy weights models axe bench wheel-check

demo: $(VENV)/base.installed
	$(BIN)/ontoextract ingest examples/pages --store $(VENV)/demo-store
	$(BIN)/ontoextract query upcoming-deadlines --param from=2027-01-01 --store $(VENV)/demo-store

test: $(VENV)/test.installed $(if $(shell command -v npm),axe)
	$(BIN)/pytest -q -n auto --dist loadfile

# Leaves out the slow tests, such as those that start servers, browsers or many processes: see tests/conftest.py.
test-quick: $(VENV)/test.installed
	$(BIN)/pytest -q -n auto --dist loadfile -m "not slow"

lint: $(VENV)/lint.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

accuracy: $(VENV)/search.installed
	$(BIN)/python benchmarks/accuracy.py $(SHARED)

# One thread, so that sums are made in the same order on any machine.
weights: $(VENV)/learn.installed
	OMP_NUM_THREADS=1 $(BIN)/python scripts/fit_weights $(SHARED)
	OMP_NUM_THREADS=1 $(BIN)/python scripts/fit_confidence $(SHARED)

wheel-check:
	scripts/check_wheel.sh $(PYTHON)

models: $(MODELS)/installed

$(MODELS)/installed: | $(BIN)/python
	micromamba create --quiet --yes --prefix $(abspath $(MODELS)) --no-deps --channel conda-forge \
		spacy-model-pt_core_news_md=3.8 spacy-model-en_core_web_sm=3.8
	touch $@

axe: $(VENV)/axe-$(AXE_VERSION).installed

$(VENV)/axe-%.installed: | $(BIN)/python
	npm install --silent --no-save --no-audit --no-fund --ignore-scripts --prefix $(VENV) axe-core@$*
	touch $@

bench: $(VENV)/bench.installed
	$(BIN)/python benchmarks/speed.py $(PAGES)
	$(BIN)/python benchmarks/start_up.py $$(find $(PAGES) -name "*.html" | sort | head -5)
	$(BIN)/python benchmarks/focus.py
	$(BIN)/python benchmarks/corners.py
	$(BIN)/python benchmarks/quiet_night.py
	$(BIN)/python benchmarks/scale.py $(EVENTS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# The first pin of each package counts. The file changes, and so causes an install, only when the pins do.
$(VENV)/pins.txt: FORCE | $(BIN)/python
	$(if $(PINS_$(VERSIONS)),,$(error VERSIONS must be newest or lowest))
	@awk -F== '!seen[$$1]++' $(PINS_$(VERSIONS)) >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

FORCE:

$(VENV)/base.installed: pyproject.toml $(VENV)/pins.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

$(VENV)/%.installed: pyproject.toml $(VENV)/pins.txt | $(BIN)/python
	$(INSTALL) '.[$*]'
	touch $@
