"""Kafka and files: records in, with their times and positions."""
