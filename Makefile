PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run demo test test-postgresql test-services drill check lock

# Pass options as in: make run ARGS="--port 8080"
run: $(VENV)/requirements.txt
	@exec $(BIN)/python manage.py serve $(ARGS)

demo: $(VENV)/requirements.txt
	@exec $(BIN)/python -m demo $(ARGS)

test: $(VENV)/requirements-dev.txt
	$(BIN)/python -m pytest $(ARGS)

# These three start their own PostgreSQL and Redis, which must be installed.
test-postgresql: $(VENV)/requirements-dev.txt
	$(BIN)/python -m tests.services.servers $(BIN)/python -m pytest $(ARGS)

test-services: $(VENV)/requirements-dev.txt
	$(BIN)/python -m pytest -m services $(ARGS)

drill: $(VENV)/requirements-dev.txt
	$(BIN)/python -m pytest -m drill -v $(ARGS)

check: $(VENV)/requirements-dev.txt
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

# Keeps the locked versions that still fit. To move on: make lock ARGS=--upgrade, or ARGS="--upgrade-package django"
lock: | $(BIN)/pip
	@$(BIN)/pip install --quiet --disable-pip-version-check uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.15 --no-annotate --custom-compile-command "make lock" \
		requirements-dev.txt --output-file constraints.txt $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "Python 3.15 or later is needed. Name it with: make PYTHON=python3.15")'
	$(PYTHON) -m venv $(VENV)

# The copy records which requirements are installed.
$(VENV)/%.txt: %.txt requirements.txt constraints.txt | $(BIN)/pip
	@$(BIN)/python -c 'import sys; sys.exit(sys.version_info < (3, 15) and "$(VENV) was made with a Python older than 3.15. Delete it and try again.")'
	@echo "Installing $< into $(VENV)"
	@$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -r $<
	@cp $< $@
