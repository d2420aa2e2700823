import sys

import pytest

from beamscout.backends import get_backend
from beamscout.errors import BackendError


@pytest.mark.parametrize("name", ["board", "virtual-board"])
def test_the_message_names_the_extra(name, monkeypatch):
    monkeypatch.setitem(sys.modules, "pynq", None)
    with pytest.raises(BackendError, match=f"the {name} back end needs pynq .* `board` extra"):
        get_backend(name)
