import pytest

from learning.helpers import NO_RULES, Internet


@pytest.fixture
def internet(make_origin, authority):
    return Internet(make_origin, authority)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "traffic.jsonl"


@pytest.fixture
def learn(start_sidecar, internet, file):
    """Starts a sidecar that learns into `file`, which is complete once it has been stopped."""
    return lambda text=NO_RULES, *flags, **options: start_sidecar(
        text, "--learn", file, *internet.flags, *flags, **options
    )


@pytest.fixture
def write_policy(tmp_path, guardrail):
    def write(text, name="policy.yaml"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write
