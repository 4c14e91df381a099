apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: model-monitor
spec:
  # Each replica reads and counts everything: a second one adds availability, not capacity.
  replicas: 2
  # A pod is not ready until it has caught up, which must not keep the next from starting.
  podManagementPolicy: Parallel
  serviceName: model-monitor
  selector:
    matchLabels:
      app.kubernetes.io/name: model-monitor
  template:
    metadata:
      labels:
        app.kubernetes.io/name: model-monitor
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 10180
        runAsGroup: 10180
        fsGroup: 10180
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: model-monitor
      containers:
        - name: model-monitor
          image: model-monitor
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
          envFrom:
            - secretRef:
                name: model-monitor
                optional: true
          ports:
            - name: http
              containerPort: 10180
          startupProbe:
            httpGet: {path: /-/healthy, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /-/healthy, port: http}
            periodSeconds: 20
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /-/ready, port: http}
            timeoutSeconds: 5
            # A minute, so that Prometheus sees one replica caught up before an update stops the other.
            successThreshold: 6
          resources:
            requests: {cpu: 500m, memory: 2560Mi}
            limits: {memory: 3Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: config, mountPath: /etc/model-monitor, readOnly: true}
            - {name: state, mountPath: /var/lib/model-monitor}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap:
            name: model-monitor
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 20Gi
