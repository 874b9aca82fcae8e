package io.searchsync.ops.servers;

import io.searchsync.ops.process.Await;
import java.util.concurrent.CompletableFuture;

/** Runs the shared test servers until it is interrupted, and prints how tests find them. */
public final class KeepServers {
  private KeepServers() {}

  public static void main(String[] arguments) throws InterruptedException {
    var starting = CompletableFuture.supplyAsync(SharedServers::search);
    MySqlServer mysql = SharedServers.mysql();
    KafkaServer kafka = SharedServers.kafka();
    SearchServer search = Await.result(starting);
    System.out.println("# Set these where you run the tests. Ctrl-C stops the servers.");
    export(SharedServers.MYSQL_VARIABLE, mysql.version().toString(), mysql);
    export(SharedServers.SEARCH_VARIABLE, search.version().toString(), search);
    export(SharedServers.KAFKA_VARIABLE, SharedServers.KAFKA_VERSION, kafka);
    System.out.println("# " + mysql.clientCommand());
    System.out.println("# curl " + search.url() + "/_cat/indices");
    Thread.currentThread().join();
  }

  private static void export(String variable, String version, Server server) {
    System.out.println("export " + variable + "=" + version + ":" + server.port());
  }
}
