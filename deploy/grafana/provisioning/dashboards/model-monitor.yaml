apiVersion: 1
providers:
  - name: model-monitor
    folder: Model monitor
    type: file
    options:
      path: /etc/grafana/dashboards/model-monitor
