# A Dask scheduler, workers, and the command that uses them:
#   docker compose -f docker/compose.yaml run --rm lrml
#   docker compose -f docker/compose.yaml down
# No port is published, because whoever reaches a Dask scheduler can run code on its workers.
name: lrml

x-built-image: &built-image
  image: lrml
  pull_policy: never

services:
  # The one service that builds the image. The others depend on it, and ask no registry for that name.
  scheduler:
    image: lrml
    pull_policy: build
    build:
      context: ..
      dockerfile: docker/Dockerfile
    entrypoint: [dask, scheduler, --no-dashboard]
    command: [--port, "8786"]

  worker:
    <<: *built-image
    # Java's heap is the limit that counts; Dask's own would restart a worker for merely filling it.
    entrypoint: [dask, worker, --nthreads, "1", --memory-limit, "0", --no-dashboard]
    command: ["tcp://scheduler:8786"]
    environment:
      LRML_HEAP: 2g
    deploy:
      replicas: 2
    depends_on: [scheduler]

  lrml:
    <<: *built-image
    # Root only hands `out` over. The command runs as that folder's owner.
    user: root
    entrypoint: [sh, /as-owner, lrml]
    command: [replicate, --engine, fast, --scheduler, "tcp://scheduler:8786", --out, /out]
    volumes:
      - data:/data
      - cache:/cache
      - ../out:/out
      - ./as-owner:/as-owner:ro
    depends_on: [worker]

volumes:
  data:
  cache:
