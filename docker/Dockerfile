# From the repository's root:
#   docker build --file docker/Dockerfile --target web --tag holdout-web .
#   docker build --file docker/Dockerfile --target worker --tag holdout-worker .

FROM maven:3.9-eclipse-temurin-25 AS source
WORKDIR /src
COPY pom.xml ./
COPY db-migrations db-migrations
COPY reference-models/trained reference-models/trained
COPY src/main src/main

FROM source AS build
RUN --mount=type=cache,target=/root/.m2,sharing=locked mvn --batch-mode --quiet -Dmaven.test.skip=true package

FROM source AS build-gpu
RUN --mount=type=cache,target=/root/.m2,sharing=locked mvn --batch-mode --quiet -Dmaven.test.skip=true -Pgpu package

FROM eclipse-temurin:25-jdk-noble AS jdk

FROM nvidia/cuda:12.8.1-cudnn-runtime-ubuntu24.04 AS worker
COPY --from=jdk /opt/java/openjdk /opt/java/openjdk
COPY --from=build-gpu /src/target/holdout.war /opt/holdout/holdout.war
COPY docker/holdout /opt/holdout/holdout
ENV PATH=/opt/holdout:/opt/java/openjdk/bin:$PATH LC_ALL=C.UTF-8 XDG_CACHE_HOME=/tmp/cache
RUN useradd --uid 10001 --no-create-home holdout
USER 10001
ENTRYPOINT ["holdout"]
CMD ["worker"]

FROM jdk AS web
COPY --from=build /src/target/holdout.war /opt/holdout/holdout.war
COPY docker/holdout /opt/holdout/holdout
ENV PATH=/opt/holdout:$PATH LC_ALL=C.UTF-8 XDG_CACHE_HOME=/tmp/cache HOLDOUT_DATA=/data HOLDOUT_LOG_TO_CONSOLE=true
RUN useradd --uid 10001 --no-create-home holdout && install --directory --owner=holdout --mode=700 /data && chown holdout /opt/holdout
USER 10001
RUN holdout warm-up && rm -r /tmp/cache
VOLUME /data
EXPOSE 8080
# Bash alone can ask, so the image needs no HTTP client.
HEALTHCHECK --start-period=2m CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/8080 && printf 'GET /health/ready HTTP/1.0\\r\\n\\r\\n' >&3 && grep -q ' 200 ' <&3"]
ENTRYPOINT ["holdout"]
CMD ["serve", "--host", "0.0.0.0", "--no-worker"]
