VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: train play test lint proto reference install horovod

# Options pass through: make train ARGS="--seed 3 --minutes 5"
train: $(INSTALLED)
	$(BIN)/moba train $(ARGS)

play: $(INSTALLED)
	$(BIN)/moba play $(ARGS)

test: $(INSTALLED)
	$(BIN)/python -m pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

proto: $(INSTALLED)
	$(BIN)/python -m grpc_tools.protoc -Iproto --python_out=moba_core/transport \
		--pyi_out=moba_core/transport proto/messages.proto

reference: $(INSTALLED)
	$(BIN)/python -m game_env.moba.view.reference > docs/reference.md

install: $(INSTALLED)

horovod: $(INSTALLED)
	scripts/build_horovod.sh $(BIN)/python

$(INSTALLED): setup.py constraints.txt .python-version
	@$(PYTHON) --version | grep -F "Python $(VERSION)." || { echo "moba needs Python $(VERSION)." \
		"Install it, or name it: make PYTHON=/path/to/python"; exit 1; }
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable ".[dev]"
	touch $@
