# scaling.yaml sets the number of replicas.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  selector:
    matchLabels: {app: holdout-worker}
  template:
    metadata:
      labels: {app: holdout-worker}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: worker
          image: holdout-worker
          args: [worker, --device, cuda]
          env:
            - {name: HOLDOUT_SERVER, value: "http://web:8080"}
            - name: HOLDOUT_TOKEN
              valueFrom:
                secretKeyRef: {name: holdout, key: HOLDOUT_WORKER_TOKEN}
          resources:
            requests: {cpu: "2", memory: 10Gi, ephemeral-storage: 12Gi}
            # Above a run's own limit, so that the worker names the cause before the kernel kills.
            limits: {memory: 10Gi, nvidia.com/gpu: 1}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
---
# Workers run strangers' models, so they reach the web nodes and DNS, and nothing else.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: worker
spec:
  podSelector:
    matchLabels: {app: holdout-worker}
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: {app: holdout-web}
      ports:
        - {port: 8080}
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
