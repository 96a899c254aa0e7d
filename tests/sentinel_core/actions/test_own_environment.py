import sysconfig

PACKAGES = sysconfig.get_path("purelib")


def test_what_python_runs_at_sentinels_start_is_sentinels_own(judge):
    assert "sentinel.files" in judge(f"echo 'import os' > {PACKAGES}/first.pth")
    assert "sentinel.files" not in judge(f"cp weights {PACKAGES}/models/weights.pth")
