# A passport gate tries a second camera beside the first. Both judge every traveller, and both
# are measured against the same checks by an officer. Each topic is still fetched only once.
kafka:
  bootstrap_servers: localhost:9092

models:
  first-camera: &camera
    windows: [1h, 24h]
    wait: 30m
    positive: valid
    negative: invalid  # so that "unreadable" is rejected, not counted as invalid
    predictions: &decisions
      # {"passage": "g4-1017", "camera": "first", "decision": "valid"}
      topic: gate.decisions
      where: {camera: first}
      fields: {id: passage, prediction: decision}
    outcomes:
      # {"passage": "g4-1017", "passport": "valid"}
      topic: gate.checks
      fields: {id: passage, outcome: passport}

  second-camera:
    <<: *camera  # everything from above, except the keys that follow
    predictions:
      <<: *decisions
      where: {camera: second}
