# Each target does its own set-up. All that a fresh clone needs is Python 3.11 or later, pip and make.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Container images often set it. Each pytest that a test starts would then compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-all test-docker test-llama lint controls check prove prove-oncall prove-tune prove-docker bench corpus-page test-minimums

demo: $(VENV)/.installed
	$(BIN)/pytest --agent=playbook -m smoke -n 2 --diag-fail-under=0 --no-header --tb=no -rE
	@echo
	@echo 'A playbook of textbook checks, with no model, was given real servers with a fault in each. It is meant to fail some.'
	@echo 'The table says why. Open the dashboard, named above, for each call that it made and all that the grader checked.'
	@echo 'To try your own agent, go on with docs/tutorial/first-run.md.'

# Every test that needs no server, and a few real episodes on each engine.
test: lint
	$(BIN)/pytest -n 2 --dist=worksteal -ra -m "not heavy or quick"

# The rest. They spend much of their time waiting for servers, hence more workers than cores.
test-all: $(VENV)/.installed-dev
	$(BIN)/pytest -n 3 --dist=worksteal -ra -m "heavy and not quick"

# What the others skip for want of an engine. It needs root, and here a skip is a failure.
test-docker: $(VENV)/.installed-dev
	.ci/with-docker $(BIN)/pytest -p tests.support.no_skips -n 2 --dist=worksteal tests/backends tests/servers tests/faults -k docker

# `react` and `oneshot` against llama.cpp and a tiny model, both of which it downloads once.
test-llama: $(VENV)/.installed-dev
	$(BIN)/pip install --quiet --editable '.[test-llama]'
	$(BIN)/pytest -ra -m llama tests/llm/test_llama_cpp.py

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# Every case, but of the outages and of tuning only those with `smoke: true`.
USUAL := not (oncall or tune) or oncall_smoke or tune_smoke

# An episode spends much of its time waiting, hence more workers than cores.
controls: $(VENV)/.installed
	$(BIN)/python scripts/controls.py -n 4 -m '$(USUAL)'

check: $(VENV)/.installed
	$(BIN)/diagbench check --seeds=0-2 samples incidents $$(grep -l '^smoke: true' oncall/tuning/*/case.yaml)

# The full proof of the corpus takes hours. The repeats keep both cores busy.
prove: check
	$(BIN)/python scripts/controls.py -n 4 --diag-repeat=10 samples incidents

# The same for the outages. A verdict may depend neither on the host's load nor on how long an agent thinks.
prove-oncall: $(VENV)/.installed
	$(BIN)/diagbench check $(filter-out oncall/tuning oncall/applications,$(patsubst %/,%,$(wildcard oncall/*/)))
	$(BIN)/python scripts/controls.py -n 4 --diag-repeat=3 -m oncall
	$(BIN)/python scripts/controls.py -n 4 --diag-agent-option=wait=60 -m oncall

# The same for tuning: the oracle, which hands in the record, passes, and noop doesn't.
prove-tune: $(VENV)/.installed
	$(BIN)/diagbench check oncall/tuning
	$(BIN)/python scripts/controls.py -n 4 -m tune

prove-docker: $(VENV)/.installed
	$(BIN)/python scripts/controls.py -n 3 --diag-backend=docker -m '$(USUAL)'
	$(BIN)/diagbench check --backend=docker samples incidents

# On an idle machine. BENCH takes options, such as --only=episodes or --backend=docker.
bench: $(VENV)/.installed
	$(BIN)/python -m benchmarks.speed $(BENCH)

corpus-page: $(VENV)/.installed
	{ sed '/^<!--/q' docs/reference/corpus.md; echo; $(BIN)/diagbench stats --markdown; } > docs/reference/corpus.md.new
	mv docs/reference/corpus.md.new docs/reference/corpus.md

# The tests, with every dependency at exactly its declared lower bound. TESTS narrows them.
test-minimums: OLDEST := $(VENV)/minimums
test-minimums: | $(BIN)/pip
	$(PYTHON) -m venv --clear --without-pip $(OLDEST)
	$(PYTHON) scripts/minimums.py > $(OLDEST)/constraints.txt
	$(BIN)/pip --python $(OLDEST)/bin/python install --quiet --constraint $(OLDEST)/constraints.txt --editable '.[test]' pip
	$(OLDEST)/bin/pytest -n 2 --dist=worksteal $(TESTS)

# Debian's Python can't put pip into a new environment, so there the system's pip does it.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV) >/dev/null 2>&1 || { $(PYTHON) -m venv --without-pip $(VENV) && $(PYTHON) -m pip --python $(BIN)/python install --quiet pip; }

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ $(VENV)/.installed
