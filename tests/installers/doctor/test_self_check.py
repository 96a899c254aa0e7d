from installers.doctor import self_check


def test_a_crashing_check_is_a_fault(locations, monkeypatch):
    assert self_check.check(locations).state == "ok"
    monkeypatch.setattr("sentinel_core.checks.content.check", lambda case: 1 / 0)
    found = self_check.check(locations)
    assert (found.state, "ZeroDivisionError" in found.detail) == ("fault", True)
