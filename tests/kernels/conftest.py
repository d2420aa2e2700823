import pytest

from beamscout.backends import get_backend


@pytest.fixture(scope="module", params=["float", "fixed"])
def backend(request):
    return get_backend(request.param)
