PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
OPENAPI ?= openapi
REFERENCE ?= docs/reference
NODE := openapi/typescript/node_modules
UV_INSTALL = $(BIN)/uv pip install --quiet --compile-bytecode --python build/$@
export PATH := $(BIN):$(PATH)

.PHONY: demo quick test test-wheel test-lowest wheel lint bench openapi reference manual drift pins

demo: $(VENV)/.run  ## Submit a job through HTTP and a worker, and print its result
	$(BIN)/swarmd run service/examples/optimize.yaml

quick: $(VENV)/.dev  ## Run the tests that need no server and little time
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m "not slow"

test: $(VENV)/.dev  ## Run all the tests, and say which were skipped
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-wheel: wheel  ## Test the wheel, alone in an empty environment, as a cluster
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/$@
	$(UV_INSTALL) --constraints constraints.txt build/wheel/*.whl
	INSTALLED=build/$@ $(BIN)/pytest tests/installed.py

test-lowest: wheel  ## Test the lowest versions that pyproject.toml allows
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/$@
	$(UV_INSTALL) --resolution lowest-direct --only-binary :all: --requirements pyproject.toml
	$(BIN)/uv pip freeze --quiet --python build/$@ > build/lowest.txt
	$(UV_INSTALL) --no-deps build/wheel/*.whl
	INSTALLED=build/$@ $(BIN)/pytest tests/installed.py
	$(UV_INSTALL) --constraints build/lowest.txt --requirements pyproject.toml --extra dev
	build/$@/bin/python -m pytest -m "not slow" tests/tables tests/service tests/workers

wheel: $(VENV)/.dev
	$(BIN)/hatchling build --target wheel --clean --directory build/wheel

lint: $(VENV)/.dev  ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(VENV)/.bench  ## Measure swarmd beside its peers
	$(BIN)/python -m benchmarks

openapi: $(VENV)/.dev $(NODE)/.installed  ## Regenerate the OpenAPI document and both clients
	$(BIN)/python -m service.app > $(OPENAPI)/openapi.new
	mv $(OPENAPI)/openapi.new $(OPENAPI)/openapi.json
	$(BIN)/openapi-python-client generate --meta none --overwrite --fail-on-warning \
		--path $(OPENAPI)/openapi.json --config openapi/generator.yaml \
		--custom-template-path openapi/templates \
		--output-path $(OPENAPI)/python/swarmd_client/generated
	$(NODE)/.bin/openapi-typescript $(OPENAPI)/openapi.json --default-non-nullable=false \
		--output $(OPENAPI)/typescript/schema.ts

reference: $(VENV)/.dev  ## Regenerate the manual's reference from the docstrings
	$(BIN)/python -m docs.tools.reference $(REFERENCE)

manual: reference  ## Also run the manual's examples, to renew its outputs and pictures
	$(BIN)/python -m docs.tools.refresh

drift:  ## Fail if `make openapi` or `make reference` would change anything
	copy=$$(mktemp -d) && trap 'rm -r "$$copy"' EXIT && \
		$(MAKE) reference REFERENCE="$$copy" && diff -ru docs/reference "$$copy"
	copy=$$(mktemp -d) && trap 'rm -r "$$copy"' EXIT && \
		tar -C openapi --exclude node_modules -cf - . | tar -C "$$copy" -xf - && \
		$(MAKE) openapi OPENAPI="$$copy" && \
		diff -ru -x __pycache__ -x node_modules openapi "$$copy"

pins: $(VENV)/.dev  ## Pin any new dependency in constraints.txt
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras \
		--no-header --no-annotate --output-file constraints.txt pyproject.toml

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable .
	touch $@

$(VENV)/.dev $(VENV)/.bench: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[dev$(if $(findstring .bench,$(@F)),$(comma)bench)]'
	touch $@ $(VENV)/.run

$(NODE)/.installed: openapi/typescript/package.json
	cd openapi/typescript && npm install --no-audit --no-fund
	touch $@

comma := ,
