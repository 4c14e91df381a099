apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - statefulset.yaml
  - service.yaml
  - poddisruptionbudget.yaml
  # These two need the Prometheus Operator.
  - servicemonitor.yaml
  - prometheusrule.yaml
labels:
  - pairs:
      app.kubernetes.io/name: model-monitor
images:
  - name: model-monitor
    newName: model-monitor # where you pushed the image
    newTag: 0.1.0
# The name gets a hash of the content, so a change restarts the pods, one at a time.
configMapGenerator:
  - name: model-monitor
    files: [config.yaml]
