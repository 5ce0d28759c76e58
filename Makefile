PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
CLIENT_VERSION := 2.1.358
CLIENT := .venv/claude-code-$(CLIENT_VERSION)
RELEASED := e66838a
ISOLATED := unshare --net --map-root-user

.PHONY: constraints demo test test-client bench screenshots checks-table lint

demo: $(READY)
	$(BIN)/memtriage demo

# `make test PART=tests/judge` runs one part. Tests of the app mostly wait, so there are more
# workers than a small machine has cores.
test: $(READY)
	$(BIN)/pytest -q -n 4 --dist worksteal $(PART)

# Runs Claude Code itself, with no network but loopback. Needs Linux, npm, unshare and ip.
test-client: $(READY)
	@$(ISOLATED) ip link set lo up || { echo "test-client needs a network namespace." >&2; exit 2; }
	test -f $(CLIENT)/.ready || npm install --ignore-scripts --no-audit --no-fund \
		--prefix $(CLIENT) @anthropic-ai/claude-code@$(CLIENT_VERSION)
	touch $(CLIENT)/.ready
	CLIENT_FOLDER=$(CLIENT) $(ISOLATED) sh -c \
		'ip link set lo up && $(BIN)/pytest -q -o "pythonpath=tests tests_client" tests_client'

# `make bench PART=targets` runs one part; `bench/run.py --help` names them all.
bench: $(READY)
	$(BIN)/python bench/run.py --released $(RELEASED) $(PART)

# The pictures in the docs are the snapshots, so they cannot differ from the app.
screenshots: $(READY)
	$(BIN)/pytest -q tests/ui/test_snapshots.py
	for picture in tests/ui/__snapshots__/test_snapshots/*.svg; do \
		name=$${picture##*[}; cp "$$picture" "docs/images/$${name%]*}.svg"; done

checks-table: $(READY)
	$(BIN)/python tests/checks_table.py

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Upgrades the development environment, and pins it again.
constraints: $(READY)
	$(BIN)/pip install --quiet --upgrade --upgrade-strategy eager --editable ".[dev]"
	sed -i.bak '/^#/!d' constraints.txt && rm constraints.txt.bak
	$(BIN)/pip freeze --exclude-editable >> constraints.txt

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
