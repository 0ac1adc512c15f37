PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: all install ui serve papers test lock

all: $(INSTALLED)  ## Run the comparison in params.yaml and print the leaderboard
	@git rev-parse --git-dir >/dev/null 2>&1 || $(BIN)/dvc config --local core.no_scm true
	$(BIN)/dvc repro

install: $(INSTALLED)

ui: $(INSTALLED)  ## Open MLflow's and Prefect's UIs
	$(BIN)/python -m flows ui

serve: $(INSTALLED)  ## Run the ingest and compare deployments, with both UIs
	$(BIN)/python -m flows serve

papers: $(INSTALLED)  ## Run the papers' experiments, and rewrite the tables in docs/papers.md
	$(BIN)/python -m flows experiments
	$(BIN)/python benchmarks/papers.py

test: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -n 2 --dist loadfile

lock: $(INSTALLED)  ## Pin the dependencies of pyproject.toml in requirements.txt
	$(BIN)/uv pip compile -q pyproject.toml --extra pipeline --group dev --no-header --no-annotate \
		| grep -vE '^(nvidia-|cuda-|triton=)' > .venv/requirements.txt
	mv .venv/requirements.txt requirements.txt

# torch goes through pip, which follows the machine's own setting for a CPU or CUDA build and brings
# what that build needs. uv is much faster for the rest. Without bytecode, imports take 3x as long.
$(INSTALLED): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Covey needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q $$(grep -E '^(torch|uv)==' requirements.txt)
	$(BIN)/uv pip install -q --python $(BIN)/python --compile-bytecode --no-deps -r requirements.txt -e .
	touch $@
