import re

import pytest
import yaml

from deploy.generate.files import generated_files
from monitor.serve.catalogue import CATALOGUE
from tests.support import shipped

FILES = generated_files()


@pytest.mark.parametrize("name", FILES)
def test_the_committed_file_is_current(name):
    is_current = (shipped.DEPLOY / name).read_text() == FILES[name]
    assert is_current, "Run `make generate`."


def test_every_metric_named_is_one_that_the_daemon_exports():
    named = {name for text in FILES.values() for name in re.findall(r"\bmodel_[a-z0-9_]+", text)}
    assert {name.removesuffix("_bucket") for name in named} <= {metric.name for metric in CATALOGUE}


def test_a_runbook_that_is_published_becomes_a_link():
    files = generated_files("https://wiki.example/runbook")
    for name in ("prometheus/rules.yml", "grafana/provisioning/alerting/model-monitor.yaml"):
        first = yaml.safe_load(files[name])["groups"][0]["rules"][0]
        link = first["annotations"]["runbook_url"]
        assert link == "https://wiki.example/runbook#modelrecalldropped"
