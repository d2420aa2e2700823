# The generators run as scripts, and import tools.codegen.

generate: export PYTHONPATH := $(CURDIR)
