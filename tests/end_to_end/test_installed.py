"""Installed in an empty environment outside the checkout, with only what the package declares."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.end_to_end.events import LIVE, Topics, cells, outcome, prediction
from tests.support.daemon import ANY_PORT, Daemon, write_config
from tests.support.kafka import send
from tests.support.paths import CHECKOUT

CODECS = ["gzip", "snappy", "lz4", "zstd"]
# Nothing may lead the installed program back to the checkout or to its compiled code.
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name not in ("PYTHONPATH", "NUMBA_CACHE_DIR")
}


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT)
    assert result.returncode == 0, result.stdout + result.stderr


@dataclass
class Installation:
    venv: Path
    url: str

    def install(self, requirement):
        pip = [sys.executable, "-m", "pip", "--python", self.venv / "bin" / "python"]
        constraints = CHECKOUT / "constraints.txt"
        run(*pip, "install", "--no-compile", "-c", constraints, f"{requirement} @ {self.url}")

    def start(self, folder, *arguments):
        return Daemon(arguments, folder, [self.venv / "bin" / "model-monitor"], ENVIRONMENT)

    def compiled_code(self):
        return {file: file.stat().st_mtime_ns for file in self.venv.rglob("*.nb[ci]")}


def build_wheel(folder):
    # From a copy, because a build leaves files behind and picks up those of earlier builds.
    source = folder / "source"
    shutil.copytree(
        CHECKOUT / "monitor", source / "monitor", ignore=shutil.ignore_patterns("__pycache__")
    )
    for file in CHECKOUT.iterdir():
        if file.is_file():
            shutil.copy(file, source)
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, source)
    (wheel,) = folder.glob("*.whl")
    return wheel


@pytest.fixture(scope="module", params=["wheel", "git"])
def installation(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "wheel":
        url = build_wheel(folder).as_uri()
    elif (CHECKOUT / ".git").exists():
        url = "git+" + CHECKOUT.as_uri().replace("://", "://localhost")  # older pips want a host
    else:
        pytest.skip("needs a git checkout")
    installation = Installation(folder / "venv", url)
    run(sys.executable, "-m", "venv", "--without-pip", installation.venv)
    installation.install("model-monitor")
    yield installation
    shutil.rmtree(installation.venv)


def test_run_reads_every_codec_and_a_second_start_compiles_nothing(installation, kafka, tmp_path):
    topics = Topics(kafka)
    for codec in CODECS:
        producer = kafka.producer(compression_type=codec)
        send(producer, topics.predictions, [prediction(codec, padding="-" * 1000, region="north")])
        send(producer, topics.outcomes, [outcome(codec, padding="-" * 1000)])
    config = write_config(tmp_path, kafka, {"m": topics.model(segments=["region"])})

    def compiled_code_after_a_run():
        with installation.start(tmp_path, "run", config) as monitor:
            scrape = monitor.scrape_until(
                lambda scrape: scrape.value("model_cases", **LIVE) == len(CODECS),
                "every case, after compiling",
                deadline_s=300,
            )
            assert scrape.counts(**LIVE) == cells(tp=len(CODECS))
            assert monitor.stop() == 0
        return installation.compiled_code()

    first = compiled_code_after_a_run()

    assert first
    assert compiled_code_after_a_run() == first


def test_the_demo_shows_figures(installation, tmp_path):
    installation.install("model-monitor[demo]")

    with installation.start(tmp_path, "demo", "--listen", ANY_PORT) as demo:
        demo.scrape_until(
            lambda scrape: (
                scrape.total("model_precision_ratio", model="fraud") > 0
                and scrape.total("model_recall_ratio", model="fraud") > 0
            ),
            "precision and recall",
            deadline_s=300,
        )

        assert demo.stop() == 0
        assert "Traceback" not in demo.log
