# Needs KEDA 2.14 or later.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: worker
spec:
  scaleTargetRef: {name: worker}
  minReplicaCount: 0
  maxReplicaCount: 8
  pollingInterval: 15
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        # A worker that is stopped hands its run back to start again, so wait as long as one can take.
        scaleDown: {stabilizationWindowSeconds: 900}
  triggers:
    - type: metrics-api
      authenticationRef: {name: metrics}
      metadata:
        url: http://web.holdout.svc:8080/api/v1/metrics
        authMode: bearer
        format: prometheus
        # Waiting or running, so that a busy worker is not taken for a spare one.
        valueLocation: holdout_runs_open
        targetValue: "2"
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: metrics
spec:
  secretTargetRef:
    - {parameter: token, name: holdout, key: HOLDOUT_METRICS_TOKEN}
