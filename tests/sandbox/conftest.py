import pytest

from sandbox.account import Account


@pytest.fixture
def account():
    account = Account()
    yield account
    account.close()


@pytest.fixture
def api(make_origin, authority):
    return make_origin(authority.server_context("api.test", "127.0.0.1"), name="api.test")


@pytest.fixture
def api_flags(account, authority):
    return ["--sandbox", "--resolve", "api.test=127.0.0.1", *account.trust(authority)]
