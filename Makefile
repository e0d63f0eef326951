PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: repro test lint benchmarks setup sync

repro: setup ## Train the demo, and bring every study's report up to date
	.venv/bin/dvc repro

test: setup
	.venv/bin/pytest

lint: setup
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy

benchmarks: setup
	.venv/bin/python -m benchmarks

setup: .venv/installed

.venv/installed: pyproject.toml
	test -d .venv || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --editable ".[pipeline,serve,dev]"
	test -e .git || git init --quiet
	git config merge.dvc-lock.driver "python -m aphash.pipeline merge-locks %O %A %B"
	touch $@

sync: ## Copy the stages to every study
	for study in studies/*/; do cp dvc.yaml "$$study"; done
