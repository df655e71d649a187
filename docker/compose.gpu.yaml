# Gives the worker the machine's GPUs: docker compose -f compose.yaml -f compose.gpu.yaml up
services:
  worker:
    build: {target: worker}
    command: [worker, --device, cuda]
    gpus: all
