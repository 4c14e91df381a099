import base64
import json
import urllib.error
import urllib.request

import pytest

from tests.end_to_end.events import Topics
from tests.support.certificates import Authority
from tests.support.network import LOOPBACK


def test_the_configuration_turns_on_tls_a_password_and_json_logs(kafka, daemon, tmp_path):
    authority = Authority(tmp_path)
    (tmp_path / "password").write_text("hunter2\n")
    login = {"username": "u", "password": f"${{file:{tmp_path / 'password'}}}"}
    http = authority.issue(LOOPBACK).settings() | login
    monitor = daemon(kafka, {"m": Topics(kafka).model()}, http=http, log_format="json")
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}),
        urllib.request.HTTPSHandler(context=authority.client_context()),
    )
    url = f"https://{monitor.address}/metrics"

    with pytest.raises(urllib.error.HTTPError, match="401"):
        opener.open(url)
    opener.addheaders = [("Authorization", f"Basic {base64.b64encode(b'u:hunter2').decode()}")]
    with opener.open(url) as answer:
        assert b"model_monitor_caught_up" in answer.read()

    assert monitor.stop() == 0
    messages = [json.loads(line)["message"] for line in monitor.log.splitlines()]
    assert messages[0].startswith(f"Serving metrics at {url} ")
    assert "hunter2" not in monitor.log
