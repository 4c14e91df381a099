apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: model-monitor
spec:
  maxUnavailable: 1
  # No pod is ready while Kafka is down, and that must not block the draining of a node.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: model-monitor
