PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/.app
	$(BIN)/tokenprism app $(ARGS)

test: .venv/.dev .venv/tokenizers-0.23
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.dev .venv/peers/.ready
	$(BIN)/python -m benchmarks.speed $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/.dev: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --editable ".[dev]"
	touch $@ .venv/.app

# Exported files are also tested in the older library, which cannot be installed beside the newer.
.venv/tokenizers-0.23: | $(BIN)/python
	$(BIN)/python -m pip install --no-deps --target $@ "tokenizers==0.23.*"

.venv/peers/.ready: benchmarks/peers.txt | $(BIN)/python
	$(BIN)/python -m venv .venv/peers
	.venv/peers/bin/python -m pip install --requirement benchmarks/peers.txt
	touch $@
