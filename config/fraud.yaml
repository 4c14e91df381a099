# Card fraud. The model logs a score for each payment, and the only outcomes are chargebacks:
# nobody reports that a payment was fine.
kafka:
  bootstrap_servers: [kafka-1.example.com:9093, kafka-2.example.com:9093]
  security_protocol: SASL_SSL
  sasl_mechanism: SCRAM-SHA-512
  sasl_plain_username: model-monitor
  sasl_plain_password: ${KAFKA_PASSWORD}

listen: ":10180"

models:
  card-fraud:
    windows: [24h, 7d, 30d]
    # A payment with no chargeback within 30 days was not fraud.
    missing_outcome: negative
    wait: 30d
    threshold: 0.8
    segments: [model_version, country]
    targets: {recall: 0.9, precision: 0.6}
    predictions:
      # {"payment_id": "p1", "risk": 0.93, "model_version": "v7", "country": "DE"}
      topic: payments.scored
      fields: {id: payment_id, score: risk}
    outcomes:
      # {"payment_id": "p1", "is_fraud": true}
      topic: payments.chargebacks
      fields: {id: payment_id, outcome: is_fraud}
      # Chargebacks come in a nightly batch. If it stops, the silence must not count as "no fraud".
      expect_every: 26h
