global:
  scrape_interval: 15s
rule_files: [rules.yml]
scrape_configs:
  - job_name: model-monitor
    static_configs:
      - targets: ["model-monitor:10180"]
