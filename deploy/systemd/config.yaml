# Goes in /etc/model-monitor. Put in your brokers and models.
kafka:
  bootstrap_servers: localhost:9092
state_dir: /var/lib/model-monitor
models:
  fraud:
    predictions: {topic: predictions}
    outcomes: {topic: outcomes}
