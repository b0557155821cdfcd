import pytest

from evidence.forgery import Forgery
from harness import holdshort, new_id


@pytest.fixture
def save(tmp_path):
    """Writes text to a new file, and returns its path."""

    def save(text):
        path = tmp_path / new_id()
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return save


@pytest.fixture
def complaint():
    """Runs `ledger verify`. Returns None if it passes, and otherwise what it said."""

    def complaint(*args):
        done = holdshort("ledger", "verify", *args, check=False)
        assert done.returncode in (0, 1), done.stderr
        assert bool(done.stderr) == bool(done.returncode)
        return done.stderr or None

    return complaint


@pytest.fixture
def forge(tmp_path):
    return lambda *guardrails, **options: Forgery(tmp_path, *guardrails, **options)


@pytest.fixture
def stored(start_sidecar, store):
    """The usual sidecar, on each store in turn."""
    return start_sidecar(None, *store)
