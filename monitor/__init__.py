"""Live precision and recall of production models, from Kafka to Prometheus."""
