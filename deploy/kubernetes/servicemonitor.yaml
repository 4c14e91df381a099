apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: model-monitor
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: model-monitor
  endpoints:
    - port: http
      interval: 15s
      relabelings:
        # A pod keeps its name and its counters across restarts, but not its address.
        - action: replace
          sourceLabels: [__meta_kubernetes_pod_name]
          targetLabel: instance
        # The dashboards tell deployments apart by job.
        - action: replace
          sourceLabels: [__meta_kubernetes_namespace, __meta_kubernetes_service_name]
          separator: /
          targetLabel: job
