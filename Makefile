PYTHON ?= python3
BIN := .venv/bin

.PHONY: run demo test test-process test-platforms test-sync test-service test-obsidian test-install test-model test-ollama test-llamacpp test-litellm ollama catalogues bench eval

# With no VAULT, a vault is made in ./vault with an example request in it.
run: .venv/.run
ifeq ($(VAULT),)
	@test -d vault || $(BIN)/council-daemon init vault --example
endif
	@$(BIN)/council-daemon run "$(or $(VAULT),vault)" --or-local

demo: .venv/.run
	@$(BIN)/council-daemon demo

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest -q -n auto --dist worksteal

test-process: .venv/.dev
	$(BIN)/pytest -q -n auto --dist worksteal -m process

test-platforms: .venv/.dev
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32

test-sync: .venv/.dev
	@command -v git >/dev/null && command -v syncthing >/dev/null || { echo 'Install git and syncthing first.'; exit 1; }
	$(BIN)/pytest -q -m sync tests/sync

test-service: .venv/.dev
	@command -v linux.uml >/dev/null && test -x /lib/systemd/systemd || { echo 'Install user-mode-linux, systemd and iproute2 first.'; exit 1; }
	@$(BIN)/python -m compileall -q daemon  # The guest cannot keep what it compiles.
	tests/service/boot $(BIN)/python -m pytest -q -p no:cacheprovider -m service tests/service

test-obsidian: .venv/.dev
	cd tests/obsidian && npm install --no-package-lock --no-audit --no-fund --silent
	$(BIN)/pytest -q -m obsidian

test-install: .venv/.dev
	$(BIN)/pytest -q -m install

test-model: .venv/.dev
	$(BIN)/pytest -q -m model

ollama:
	@command -v ollama >/dev/null || test -x build/ollama/bin/ollama || \
		micromamba create -y -q -p ./build/ollama -c conda-forge 'ollama=0.24.0=cpu*'

test-ollama: .venv/.dev ollama
	$(BIN)/pytest -q -m ollama

test-llamacpp: .venv/.dev ollama
	@command -v llama-server >/dev/null || test -x build/llama.cpp/bin/llama-server || \
		micromamba create -y -q -p ./build/llama.cpp -c conda-forge 'llama.cpp=9222=cpu*'
	$(BIN)/pytest -q -m llamacpp

# LiteLLM's pins conflict with ours, so it gets an environment of its own.
test-litellm: .venv/.dev ollama
	@command -v litellm >/dev/null || test -x build/litellm/bin/litellm || \
		{ $(PYTHON) -m venv build/litellm && build/litellm/bin/pip install -q 'litellm[proxy]==1.108.22'; }
	$(BIN)/pytest -q -m litellm

catalogues: .venv/.dev
	@$(BIN)/python -m tests.language.catalogues

# make bench ROWS="waves tick" REPEATS=9
bench: .venv/.dev
	@$(BIN)/python -m tests.benchmarks $(ROWS) $(if $(REPEATS),--repeats $(REPEATS))

# make eval prints what it would cost, and make eval BUDGET=20 runs it. See docs/evaluation.md.
# Only what is on the command line counts: a BUDGET left in the environment is no consent to spend.
eval_option = $(if $(and $(filter command line,$(origin $1)),$($1)),--$2 "$($1)")
eval: .venv/.run
	@$(BIN)/python -m evaluation $(call eval_option,BUDGET,budget) $(call eval_option,COUNT,count) \
		$(call eval_option,DEPTH,depth) $(call eval_option,SEED,seed) $(call eval_option,MINUTES,minutes) \
		$(call eval_option,QUESTIONS,questions) $(call eval_option,RESOLUTIONS,resolutions) $(call eval_option,OUT,out) \
		$(if $(CHAT),--chat)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	@echo "Installing into .venv ..."
	@$(BIN)/pip install -q -e '.[local,notify,vendors]'
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e '.[local,notify,vendors,heic,mcp,dev]'
	@touch $@ .venv/.run
