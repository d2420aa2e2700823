# Installation as a user meets it, on the oldest and the newest supported Python. See docs/install.md.

NEWEST_PYTHON := 3.15
NEWEST_TOOLS := .tools-python$(NEWEST_PYTHON)

.PHONY: test-install

$(NEWEST_TOOLS)/.installed: | $(VENV)
	$(PY) tools/install_conda.py $(@D) 'python $(NEWEST_PYTHON).*' 'uv >=0.8'
	@touch $@

# The oldest is the board's, which `wheel` fetches.
test-install: setup wheel $(NEWEST_TOOLS)/.installed ## Install from the wheel and from git, and run each back end
	BEAMSCOUT_PYTHONS=".tools-board $(NEWEST_TOOLS)" $(PY) -m pytest tests/install

test-extras: test-install
