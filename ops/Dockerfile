# From the repository's root: docker build -f ops/Dockerfile -t searchsync:0.1.0 .
FROM maven:3.9.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn -q -B -Dquick -Dmaven.test.skip -pl sync-service -am package
RUN java -Djarmode=tools -jar sync-service/target/searchsync.jar extract --layers --destination /layers

FROM eclipse-temurin:17.0.15_6-jre-jammy
RUN useradd --uid 10001 --user-group --home-dir /var/lib/searchsync searchsync \
    && install -d -o searchsync -g searchsync -m 700 /var/lib/searchsync \
    && install -d /etc/searchsync/indices

# Libraries change least often, so they come first.
COPY --from=build /layers/dependencies/ /opt/searchsync/
COPY --from=build /layers/snapshot-dependencies/ /opt/searchsync/
COPY --from=build /layers/application/ /opt/searchsync/
COPY ops/searchsync /opt/searchsync/bin/
COPY ops/few-cores.directives /opt/searchsync/ops/

ENV PATH=/opt/searchsync/bin:$PATH \
    SEARCHSYNC_CONFIG=/etc/searchsync/searchsync.yml \
    SEARCHSYNC_DATADIR=/var/lib/searchsync \
    XDG_CACHE_HOME=/var/lib/searchsync/cache \
    SERVER_ADDRESS=0.0.0.0
USER 10001:10001
WORKDIR /var/lib/searchsync
VOLUME /var/lib/searchsync
EXPOSE 8080
HEALTHCHECK --interval=10s --start-period=2m \
    CMD ["curl", "-fsS", "http://127.0.0.1:8080/actuator/health"]
ENTRYPOINT ["searchsync"]
CMD ["run"]
