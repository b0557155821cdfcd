"""A pytest fixture that runs the real sidecar on your policy. Import it in `conftest.py`:

from holdshort.testing import start_holdshort
"""

from ._fixture import start_holdshort
from ._sidecar import Decision, HeldRequest, RunningSidecar

__all__ = ["Decision", "HeldRequest", "RunningSidecar", "start_holdshort"]
