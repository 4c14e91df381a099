kafka:
  bootstrap_servers: kafka:9092
listen: :10180
state_dir: /var/lib/model-monitor
memory: 256MB
models:
  fraud:
    predictions: {topic: predictions}
    outcomes: {topic: outcomes}
    windows: [1m, 5m, 1h]
    wait: 10m
    segments: [version]
    targets: {recall: 0.8, precision: 0.7}
