# A fire alarm. Only alarms and fires are logged, so an alarm without a fire is a false alarm,
# and a fire without an alarm is a miss.
kafka:
  bootstrap_servers: localhost:9092

models:
  fire-alarm:
    windows: [30d, 365d]  # fires are rare: the topics must keep a year of records
    missing_outcome: negative
    missing_prediction: negative
    wait: 1h  # an alarm and a fire in one room within an hour are one case
    predictions:
      # {"building": "north", "room": 12, "alarm": true}
      topic: alarms
      fields: {id: [building, room], prediction: alarm}
    outcomes:
      # {"building": "north", "room": 12, "fire": true}
      topic: fires
      fields: {id: [building, room], outcome: fire}
