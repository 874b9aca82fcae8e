# Sourced by the commands in this folder.

cd "$(dirname "$0")/.."

# build MODULE OUTPUT: packages MODULE unless OUTPUT is newer than every source.
build() {
  if [ ! -f "$2" ] || [ -n "$(find pom.xml ./*/pom.xml ./*/src/main -type f -newer "$2" | head -n 1)" ]; then
    echo "Building $1 ..." >&2
    mvn -q -B -Dquick -Dmaven.test.skip -pl "$1" -am package >&2
    touch "$2" ops/target/classpath # Every build includes ops.
  fi
}

# launch [JVM-FLAG...] CLASS ARGUMENT...: runs a main class of this module. JAVA_OPTS adds JVM flags.
launch() {
  build ops ops/target/classpath
  # shellcheck disable=SC2086
  exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -XX:+UseSerialGC -Dfile.encoding=UTF-8 \
    -Dorg.slf4j.simpleLogger.defaultLogLevel=off ${JAVA_OPTS:-} \
    -cp "$PWD/ops/target/classes:$(cat ops/target/classpath)" "$@"
}
