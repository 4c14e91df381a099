"""From a YAML file to settings, or to one error that says where, why and what to do."""

from functools import partial
from pathlib import Path

from monitor.config.connection import read_connection
from monitor.config.document import read_document
from monitor.config.entry import Entry, Keys
from monitor.config.hints import Levels
from monitor.config.kafka_keys import KAFKA_READERS
from monitor.config.models import MODEL_KEYS, TARGET_KEYS, read_models
from monitor.config.readers import one_of, unless_unset
from monitor.config.settings import Address, Settings
from monitor.config.streams import OUTCOME_FIELD_KEYS, PREDICTION_FIELD_KEYS, STREAM_KEYS
from monitor.config.values import parse_address


def _listen(entry: Entry) -> Address:
    return entry.parse(parse_address)


def _top_level_keys(needs_kafka: bool) -> Keys:
    return {
        "kafka": ("kafka", partial(read_connection, needs_kafka=needs_kafka)),
        "listen": ("listen", _listen if needs_kafka else unless_unset(_listen, Address())),
        "start": ("start", one_of("needed", "earliest")),
        "models": ("models", partial(read_models, needs_kafka=needs_kafka)),
    }


LEVELS: Levels = {
    "at the top level": _top_level_keys(needs_kafka=True),
    "under kafka": KAFKA_READERS,
    "under models.NAME": MODEL_KEYS,
    "under models.NAME.targets": TARGET_KEYS,
    "under models.NAME.predictions": STREAM_KEYS,
    "under models.NAME.outcomes": STREAM_KEYS,
    "under models.NAME.predictions.fields": PREDICTION_FIELD_KEYS,
    "under models.NAME.outcomes.fields": OUTCOME_FIELD_KEYS,
}


def load_settings(path: Path, *, needs_kafka: bool = True) -> Settings:
    """Read and validate a configuration, or raise InputError.

    Without `needs_kafka`, `kafka` and the topics are optional, and `Settings.kafka` is empty.
    """
    document = read_document(path)
    root = Entry(document, path, LEVELS, line=document.start_mark.line + 1)
    values = root.read(_top_level_keys(needs_kafka))
    if not values.get("models"):
        raise root.error_at(
            "models", "there is no model. Add one by name, with its `predictions` and `outcomes`"
        )
    if needs_kafka and "kafka" not in values:
        raise root.error_at(
            "kafka", "no broker is named. Add `kafka: {bootstrap_servers: localhost:9092}`"
        )
    return Settings(**values)
