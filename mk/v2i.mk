# Ray tracing and training for beamscout v2i, in an environment of their own. See docs/v2i.md.

V2I_LLVM = DRJIT_LIBLLVM_PATH="$$(ls "$(CURDIR)"/.tools-v2i/lib/libLLVM-19.*)"

.PHONY: setup-v2i test-v2i

.venv-v2i/.installed: pyproject.toml
	"$(SYSTEM_PYTHON)" -m venv .venv-v2i
	.venv-v2i/bin/python -m pip install --quiet --no-compile --editable '.[trace,train]' torch==2.13.0 pytest
	@touch $@

# Sionna RT aborts on the older LLVM that many systems have.
.tools-v2i/.installed: | $(VENV)
	$(PY) tools/install_conda.py $(@D) libllvm19
	@touch $@

setup-v2i: .venv-v2i/.installed .tools-v2i/.installed ## Install Sionna RT, PyTorch and LLVM for v2i

test-v2i: setup-v2i ## Trace a few streets with Sionna RT, and train briefly with PyTorch
	$(V2I_LLVM) OMP_NUM_THREADS=1 BEAMSCOUT_V2I_EXTRAS=1 \
		.venv-v2i/bin/python -m pytest tests/v2i/test_trace.py tests/v2i/test_train.py

test-extras: test-v2i
