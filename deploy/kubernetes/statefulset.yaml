# The pod with index N leases worker N in the application's database. Requires Kubernetes 1.28 or later.
# See docs/kubernetes.md.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: shop
spec:
  replicas: 3
  serviceName: shop
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: shop
          image: idgen-sample:0.1.0
          env:
            - name: IDGEN_WORKER_ID
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['apps.kubernetes.io/pod-index']
          envFrom:
            - secretRef: {name: shop-database}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe: # Allows 400 s, so that the lease of a killed pod can expire first.
            httpGet: {path: /actuator/health/liveness, port: http}
            periodSeconds: 2
            failureThreshold: 200
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: http}
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: http}
          resources:
            requests: {cpu: 250m, memory: 768Mi}
            limits: {memory: 768Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: shop
spec:
  selector: {app: shop}
  ports:
    - {name: http, port: 80, targetPort: http}
