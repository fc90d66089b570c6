# Each target makes the virtual environment that it needs.
PYTHON ?= python3
COMMA := ,

.PHONY: demo test lint bench
.PRECIOUS: .venv-%/ready

demo: .venv-demo/ready
	.venv-demo/bin/tonga run --html

# tonga runs its own command-line tests. pytest checks, from outside, that its verdicts are right.
test: .venv-test/ready
	PATH="$(CURDIR)/.venv-test/bin:$$PATH" tonga run tests/self -o .venv-test/results
	.venv-test/bin/pytest -q -n auto --maxprocesses 4 --dist worksteal

lint: .venv-lint/ready
	.venv-lint/bin/ruff check .
	.venv-lint/bin/ruff format --check .
	.venv-lint/bin/mypy
	.venv-lint/bin/lint-imports

# ROWS picks some of the benchmarks, as in `make bench ROWS='commands list'`.
bench: .venv-bench/ready
	.venv-bench/bin/python -m tests.bench $(ROWS)

.venv-%/ready: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --editable '.$(if $(filter demo,$*),,[cluster$(COMMA)web$(COMMA)$*])'
	touch $@
