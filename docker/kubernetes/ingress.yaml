# For Traefik. Any controller must keep sessions sticky, and let an upload of 4 GB take its time.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  ingressClassName: traefik
  tls:
    - {hosts: [holdout.example.org], secretName: holdout-tls}
  rules:
    - host: holdout.example.org
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: web, port: {name: http}}
