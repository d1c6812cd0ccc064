PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint docs bench

run: .venv/app
	$(BIN)/probtui

test: .venv/dev
	$(BIN)/pytest -q -n 2 --dist worksteal

lint: .venv/dev
	$(BIN)/python scripts/lint.py

docs: .venv/docs
	$(BIN)/python scripts/reference.py
	$(BIN)/python scripts/screenshot.py

bench: .venv/bench
	$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/app: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q core sessions tui
	touch $@

.venv/dev .venv/docs .venv/bench: .venv/%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
