package io.searchsync.ops.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.searchsync.ops.process.Loopback;
import io.searchsync.ops.servers.Names;
import io.searchsync.ops.servers.SharedServers;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A proxy that failed to break anything would make every fault test pass. */
class ProxiesTest {
  @Test
  void blackholeKeepsSocketsOpenAndSilentWhileCutClosesThem() throws IOException {
    try (var server = Loopback.listen(0);
        var proxy = new TcpProxy(server.getLocalPort());
        var client = new Socket(server.getInetAddress(), proxy.port());
        var accepted = server.accept()) {
      accepted.getOutputStream().write(1);
      assertThat(client.getInputStream().read()).isEqualTo(1);

      proxy.blackhole();
      accepted.getOutputStream().write(2);
      accepted.shutdownOutput();
      client.setSoTimeout(200);
      assertThatThrownBy(client.getInputStream()::read).isInstanceOf(SocketTimeoutException.class);

      proxy.cut();
      client.setSoTimeout(0);
      assertThat(client.getInputStream().read()).isEqualTo(-1);

      proxy.restore();
      try (var again = new Socket(server.getInetAddress(), proxy.port());
          var acceptedAgain = server.accept()) {
        acceptedAgain.getOutputStream().write(3);
        assertThat(again.getInputStream().read()).isEqualTo(3);
      }
    }
  }

  @Test
  void heldAndRejectedItemsDoNotReachTheServer() {
    var search = new SearchClient(SharedServers.search());
    String index = Names.unique("proxied");
    try (var proxy = new SearchProxy(SharedServers.search()).pathPrefix("/es")) {
      var client =
          new RestClient(
              HttpClient.newHttpClient(),
              path -> HttpRequest.newBuilder(URI.create(proxy.url() + path)),
              () -> "");
      client.put("/" + index, "{}");
      String actions =
          """
          {"index":{"_id":"1"}}
          {"name":"耳机"}
          {"index":{"_id":"2"}}
          {}
          {"delete":{"_id":"3"}}
          """;
      proxy.rejectItems(2);
      HeldBulk held = proxy.holdNextBulk();

      var reply =
          CompletableFuture.supplyAsync(
              () ->
                  client.call(
                      "POST",
                      "/" + index + "/_bulk?filter_path=items.*.error",
                      "application/x-ndjson",
                      actions.getBytes(UTF_8)));
      held.awaitArrival();
      assertThat(search.ids(index)).isEmpty();
      held.release();

      assertThat(reply.join().json().findValuesAsString("status"))
          .containsExactly("201", "429", "404");
      assertThat(search.ids(index)).containsExactly("1");
      assertThat(search.document(index, "1").orElseThrow().path("name").asString()).isEqualTo("耳机");
      assertThat(proxy.bulkItems()).isEqualTo(3);
      proxy.answerAll(503);
      assertThat(client.call("GET", "/" + index, null).status()).isEqualTo(503);
    } finally {
      search.deleteIndices(index);
    }
    assertThat(search.exists(index)).isFalse();
  }
}
