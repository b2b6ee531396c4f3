PYTHON ?= $(shell sh scripts/find-python.sh)
BIN := .venv/bin
# The system's certificates, so that installing works behind a proxy that re-signs traffic.
UV := $(BIN)/uv --system-certs

.PHONY: run install dev test lint requirements

run: install
	$(BIN)/redraft $(ARGS)

install: .venv/installed

dev: .venv/installed-dev

test: lint
	sh scripts/install-test-tools.sh
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

requirements: $(BIN)/uv
	$(UV) pip compile pyproject.toml --universal --python-version 3.11 --no-annotate --quiet \
		--custom-compile-command "make requirements" --output-file requirements.txt

$(BIN)/uv:
	@test -n "$(PYTHON)" || { echo "Redraft needs Python 3.11 or newer. Install it, or run: make PYTHON=/path/to/python"; exit 2; }
	@$(PYTHON) -m venv .venv || { echo "Python cannot make a virtual environment. On Debian or Ubuntu: apt install python3-venv"; exit 2; }
	$(BIN)/python -m pip install --quiet "uv>=0.13"

.venv/installed: pyproject.toml requirements.txt | $(BIN)/uv
	$(UV) pip install --python .venv --compile-bytecode --requirements requirements.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(UV) pip install --python .venv --compile-bytecode --constraints requirements.txt --editable ".[dev]"
	touch $@
