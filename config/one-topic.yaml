# Predictions and outcomes on one topic.
kafka:
  bootstrap_servers: localhost:9092

models:
  # The fields of a record say what it is:
  #   {"id": "m1", "prediction": "spam"}          a prediction
  #   {"id": "m1", "outcome": "ham"}              its outcome
  #   {"prediction": "spam", "outcome": "spam"}   a whole case, which needs no id
  spam:
    positive: spam
    predictions: {topic: mail.events}
    outcomes: {topic: mail.events}

  # Here both kinds keep their label in one field, so `where` has to tell them apart:
  #   {"type": "scored", "post": 7, "label": "abuse", "at": "2026-03-01T12:00:00Z"}
  #   {"type": "reviewed", "post": 7, "label": "fine", "at": "2026-03-01T12:20:00Z"}
  moderation:
    positive: [abuse, threat]
    predictions:
      topic: posts.events
      where: {type: scored}
      fields: {id: post, prediction: label, time: at}
    outcomes:
      topic: posts.events
      where: {type: [reviewed, appealed]}
      fields: {id: post, outcome: label, time: at}
