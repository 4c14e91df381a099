"""Speed and memory on real Kafka. Run them with `make benchmark`."""
