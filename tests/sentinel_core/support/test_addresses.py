import pytest

from sentinel_core.support.addresses import is_this_machine


@pytest.mark.parametrize(
    "destination",
    [
        "localhost",
        "http://App.Localhost:3000/x",
        "127.0.0.2:80",
        "me@127.0.0.1",
        "http://[::1]/",
        "::1",
        "0.0.0.0",
    ],
)
def test_this_machine(destination):
    assert is_this_machine(destination)


@pytest.mark.parametrize(
    "destination",
    [
        "",
        "localhost.example.com",
        "127.0.0.1.example.com",
        "http://localhost@example.com",
        "http://example.com\\@localhost",
        "example.com/a.localhost",
        "http://[2001:db8::1]/",
    ],
)
def test_another_machine(destination):
    assert not is_this_machine(destination)
