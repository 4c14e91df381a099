apiVersion: v1
kind: Service
metadata:
  name: model-monitor
spec:
  clusterIP: None
  # A pod that is behind is not ready, and its metrics are what says why.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: model-monitor
  ports:
    - name: http
      port: 10180
      targetPort: http
