import pytest

from monitor.config.load import load_settings


@pytest.fixture
def config_path(tmp_path):
    return tmp_path / "monitor.yaml"


@pytest.fixture
def load(config_path, monkeypatch):
    monkeypatch.delenv("UNSET", raising=False)
    monkeypatch.setenv("EMPTY", "")

    def load(content, **options):
        config_path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_settings(config_path, **options)

    return load
