# The smallest configuration. reference.yaml lists every key with its default.
kafka:
  bootstrap_servers: localhost:9092
models:
  fraud:
    predictions: {topic: predictions}  # {"id": "t1", "prediction": 1}
    outcomes: {topic: outcomes}        # {"id": "t1", "outcome": 0}
