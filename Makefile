PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALLED := .venv/installed
UV_INSTALL := $(BIN)/uv pip install -q --python $(BIN)/python
IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 14))'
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
	$(BIN)/dvc --cd papers repro

test: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -n 2 --dist loadfile

lock: $(INSTALLED)  ## Pin the dependencies of pyproject.toml in requirements.txt
	$(BIN)/uv pip compile -q pyproject.toml --all-extras --group dev --upgrade --no-header --no-annotate \
		| grep -vE '^(nvidia-|cuda-|triton=)' > .venv/requirements.txt
	mv .venv/requirements.txt requirements.txt

# gensim compiles while torch downloads, with whatever CUDA libraries this platform's build needs.
# Without bytecode, imports take 3x as long.
$(INSTALLED): requirements.txt pyproject.toml
	@$(PYTHON) $(IS_RECENT) || { echo "Covey needs Python 3.14: make PYTHON=/path/to/it"; exit 1; }
	$(BIN)/python $(IS_RECENT) 2>/dev/null || $(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install -q $$(grep '^uv==' requirements.txt)
	$(BIN)/python scripts/build_gensim.py .venv/wheels & \
		$(UV_INSTALL) -c requirements.txt torch; status=$$?; wait $$! && exit $$status
	$(UV_INSTALL) --compile-bytecode --find-links .venv/wheels --no-deps -r requirements.txt -e .
	touch $@
