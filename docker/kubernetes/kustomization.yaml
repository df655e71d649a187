# Web nodes and GPU workers, on a PostgreSQL and an S3 bucket of yours. See docs/deploying.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: holdout
resources: [namespace.yaml, web.yaml, ingress.yaml, worker.yaml, scaling.yaml]

images:
  - {name: holdout-web, newName: holdout-web, newTag: "1"}
  - {name: holdout-worker, newName: holdout-worker, newTag: "1"}

configMapGenerator:
  - name: holdout
    literals:
      - HOLDOUT_PUBLIC_ADDRESS=https://holdout.example.org
      - HOLDOUT_PROXIES=1
      - HOLDOUT_DB_URL=jdbc:postgresql://postgres.example.org/holdout?sslmode=require
      - HOLDOUT_S3_ENDPOINT=https://s3.example.org
      - HOLDOUT_S3_BUCKET=holdout
