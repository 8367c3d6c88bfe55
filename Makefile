# Each target tests Amnesia against real parts that the ordinary suite mocks. All need Linux, and
# take pytest's options in ARGS. See docs/architecture.md.
#
#   real-clients  the AI coding clients, against a mock model; needs Node.js 22, tmux and iproute2
#   real-model    llama.cpp with a small model; needs micromamba and iproute2
#   real-cron     cron starting the hourly job; needs root, and Debian or Ubuntu
#   real-windows  Python for Windows, under Wine

CLIENTS ?= $(or $(TMPDIR),/tmp)/amnesia-real-clients-$(shell id -u)
MODEL ?= $(or $(TMPDIR),/tmp)/amnesia-real-model-$(shell id -u)
PYTHON ?= .venv/bin/python
PACKAGES = \
	@anthropic-ai/claude-code@2.1.358 \
	@openai/codex@0.177.3 \
	@google/gemini-cli@0.72.0 \
	@github/copilot@1.0.102 \
	opencode-ai@1.19.5 \
	@opencode/cli@2.2.5 \
	@earendil-works/pi-coding-agent@1.10.0 \
	@1jehuang/jcode-linux-x64@1.1.0
# No network but loopback, and no process outlives the run. Only root needs no user namespace.
UNSHARE = unshare --net --pid --kill-child --mount-proc $(if $(filter 0,$(shell id -u)),,--map-root-user)
OFFLINE = PATH="$$PATH:/usr/sbin:/sbin" $(UNSHARE) sh -c 'ip link set lo up && "$$@"' sh

.PHONY: real-clients real-model real-cron real-windows
real-clients: $(CLIENTS)/installed
	@test -O "$(CLIENTS)" || { echo "$(CLIENTS) is someone else's: set CLIENTS."; exit 1; }
	AMNESIA_REAL_CLIENTS="$(CLIENTS)" $(OFFLINE) $(PYTHON) -m pytest tests/real_clients $(ARGS)

# Install scripts are off, since they would run with the network and the person's home in reach.
$(CLIENTS)/installed: Makefile
	mkdir -p -m 700 "$(CLIENTS)"
	npm install --prefix "$(CLIENTS)" --ignore-scripts --no-package-lock --no-audit --no-fund \
		--save-exact $(PACKAGES)
	touch "$@"

real-model: $(MODEL)/model.gguf
	@test -O "$(MODEL)" || { echo "$(MODEL) is someone else's: set MODEL."; exit 1; }
	AMNESIA_REAL_MODEL="$(MODEL)" $(OFFLINE) $(PYTHON) -m pytest tests/real_model $(ARGS)

$(MODEL)/model.gguf: Makefile tests/real_model/convert.py
	mkdir -p -m 700 "$(MODEL)"
	@test -O "$(MODEL)" || { echo "$(MODEL) is someone else's: set MODEL."; exit 1; }
	micromamba create --quiet --yes --prefix "$(MODEL)/llama" --override-channels \
		--channel conda-forge 'llama.cpp=9222=cpu*'
	$(PYTHON) -m pip install --quiet --upgrade --no-deps --target "$(MODEL)/python" gguf==0.19.0
	HF_HOME="$(MODEL)/hub" PYTHONPATH="$(MODEL)/python" $(PYTHON) tests/real_model/convert.py \
		HuggingFaceTB/SmolLM2-135M-Instruct "$@"

real-cron:
	sh tests/real_cron/run.sh $(PYTHON) -m pytest -p no:cacheprovider tests/real_cron $(ARGS)

real-windows:
	sh tests/real_windows/run.sh $(ARGS)
