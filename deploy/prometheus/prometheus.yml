# For a daemon and an Alertmanager on this machine.
global:
  scrape_interval: 15s
rule_files: [rules.yml]
alerting:
  alertmanagers:
    - static_configs:
        - targets: ["127.0.0.1:9093"]
scrape_configs:
  # The name must contain "model-monitor". Replicas go in one job; other deployments get their own.
  - job_name: model-monitor
    static_configs:
      - targets: ["127.0.0.1:10180"]
