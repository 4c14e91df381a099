"""The product as users meet it: the command line, Kafka and HTTP. Nothing here imports it."""
