# Some shells export HOST as the machine's name, which must not open the server to the network.
HOST = 127.0.0.1
PORT ?= 8000
PYTHON ?= python3
BIN = .venv/bin
NEW_ENOUGH = import sys; sys.version_info >= (3, 11) or sys.exit("Fivefold needs Python 3.11 or later, and this is %d.%d. Name another, as in: make run PYTHON=python3.12" % sys.version_info[:2])
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check --require-hashes
# Three workers keep two cores busy, since one is usually waiting for a browser or a server.
WORKERS ?= 3
PYTEST = $(BIN)/pytest --numprocesses $(WORKERS) --dist loadfile --no-loadscope-reorder
BIOME = npx --yes @biomejs/biome@2.6.11
# The templates in .unformatted are older than the formatter. Take one off the list when you rewrite it.
FORMATTED = $(filter-out $(shell cat .unformatted),$(shell find templates -name '*.html'))
COMPILE = uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate

.PHONY: run test test-slow test-postgresql test-lowest test-wheel test-browsers test-windows test-container wheel check format bench pins
.DELETE_ON_ERROR:

run: .venv/$(if $(DATABASE_URL),postgres,run)-ready
	@exec $(BIN)/python manage.py serve --host $(HOST) --port $(PORT)

# The tests start Python many times, and without bytecode each would compile everything again.
check test test-slow test-postgresql test-lowest test-wheel test-browsers: export PYTHONDONTWRITEBYTECODE =

test: .venv/dev-ready
	$(PYTEST) -m "not slow and not postgresql" $(ARGS)

test-slow: .venv/dev-ready
	$(PYTEST) -m "slow and not postgresql" $(ARGS)

test-postgresql: .venv/dev-ready
	$(BIN)/python -m tests.on_postgresql $(PYTEST) -m "postgresql or (either_database and not slow)" $(ARGS)

# The tests, on the oldest version of each library that pyproject.toml allows.
test-lowest: BIN = .venv/lowest/bin
test-lowest:
	$(PYTHON) -m venv .venv/lowest
	$(BIN)/python -I tests/lowest.py | $(BIN)/python -m pip install --quiet --disable-pip-version-check -r /dev/stdin
	$(PYTEST) $(ARGS)

wheel: .venv/dev-ready
	rm -rf dist
	$(BIN)/python -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir dist .

test-wheel: wheel
	$(BIN)/python -m tests.installed dist/*.whl $(PYTHON)

test-browsers: .venv/dev-ready
	xvfb-run --auto-servernum $(BIN)/python -m tests.platforms.browsers

test-windows: wheel
	$(BIN)/python -m tests.platforms.windows dist/*.whl

test-container: .venv/dev-ready
	$(BIN)/python -m tests.platforms.container

# Loading the settings creates a data folder, and checks should not touch the real one.
check: export FIVEFOLD_DATA_DIR = .venv/check-data
check: .venv/dev-ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/djlint templates --lint
	$(BIN)/djlint --check $(FORMATTED)
	$(BIN)/lint-imports
	$(BIOME) lint --config-path .biome.jsonc --error-on-warnings
	$(BIOME) format --config-path .biome.jsonc
	$(BIN)/python manage.py check --fail-level WARNING
	$(BIN)/python manage.py makemigrations --check --dry-run

format: .venv/dev-ready
	$(BIN)/ruff format
	$(BIOME) format --config-path .biome.jsonc --write
	$(BIN)/djlint --reformat --quiet $(FORMATTED) || $(BIN)/djlint --check $(FORMATTED)

bench: .venv/dev-ready
	$(BIN)/python -m tests.bench $(ARGS)

pins:
	$(COMPILE) --output-file requirements.txt
	$(COMPILE) --extra postgres --constraint requirements.txt --output-file requirements-postgres.txt
	$(COMPILE) --extra postgres --group dev --constraint requirements-postgres.txt --output-file requirements-dev.txt

# A .venv that an older Python left behind is made afresh.
.venv/made:
	@$(BIN)/python -c '$(NEW_ENOUGH); import pip' 2>/dev/null || { $(PYTHON) -c '$(NEW_ENOUGH)' && $(PYTHON) -m venv --clear .venv; }
	@touch $@

.venv/run-ready: requirements.txt | .venv/made
	$(INSTALL) -r $<
	@touch $@

.venv/postgres-ready: requirements-postgres.txt | .venv/made
	$(INSTALL) -r $<
	@touch $@

# Few of these modules are ever imported, and compiling them all takes twice as long as the rest.
.venv/dev-ready: requirements-dev.txt | .venv/made
	$(INSTALL) --no-compile -r $<
	@touch $@ .venv/run-ready .venv/postgres-ready
