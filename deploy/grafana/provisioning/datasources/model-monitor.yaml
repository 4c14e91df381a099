apiVersion: 1
datasources:
  - name: Model monitor
    uid: model-monitor-prometheus # the alert rules name it
    type: prometheus
    access: proxy
    url: $PROMETHEUS_URL
    jsonData:
      timeInterval: 15s # the scrape interval, from which Grafana works out the span of a rate
