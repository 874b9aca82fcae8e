package io.searchsync.cli;

import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.DataFolder;
import io.searchsync.config.TrustedAuthority;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Where the running service is and how to log in, by the config file that it runs on. */
final class Endpoint {
  private final ConfigFile config;
  private final @Nullable Path authority;
  final String url;

  Endpoint(ConfigFile config, @Nullable String url, @Nullable Path authority) {
    this.config = config;
    this.authority = authority;
    this.url = url == null ? configuredUrl() : url.replaceFirst("/+$", "");
  }

  private String configuredUrl() {
    InetAddress address =
        config
            .get("server.address", InetAddress.class)
            .filter(bound -> !bound.isAnyLocalAddress())
            .orElse(InetAddress.getLoopbackAddress());
    boolean tls =
        config.get("server.ssl.enabled", Boolean.class).orElse(true)
            && Stream.of("certificate", "key-store", "bundle")
                .anyMatch(key -> text("server.ssl." + key).isPresent());
    return "%s://%s:%d%s"
        .formatted(
            tls ? "https" : "http",
            address instanceof Inet6Address
                ? "[" + address.getHostAddress() + "]"
                : address.getHostAddress(),
            config.get("server.port", Integer.class).orElse(8080),
            text("server.servlet.context-path").orElse("").replaceFirst("/$", ""));
  }

  /** Looked up for each call, since a service that is starting may not have written it yet. */
  String token() {
    Path file = config.dataDir().resolve(DataFolder.TOKEN_FILE);
    String token =
        text("searchsync.admin.token")
            .or(() -> read(file))
            .or(() -> text("searchsync.admin.read-only-token"))
            .orElseThrow(
                () ->
                    new Api.Unavailable(
                        "There is no token: %s is not set, and %s cannot be read. Start the service, name its config file with --config, or set SEARCHSYNC_ADMIN_TOKEN."
                            .formatted(config.place("admin.token"), file)))
            .strip();
    if (!token.matches("[ -~]+")) {
      throw new BadInputException(
          config.place("admin.token")
              + " cannot be sent in a header. Use ASCII letters, digits and punctuation.");
    }
    return token;
  }

  HttpClient client() {
    var builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(5));
    if (authority != null) {
      try {
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(TrustedAuthority.load(authority, "--ca-certificate"));
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        builder.sslContext(tls);
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException(e);
      }
    }
    return builder.build();
  }

  private Optional<String> text(String key) {
    return config.get(key, String.class);
  }

  private static Optional<String> read(Path file) {
    try {
      return Optional.of(Files.readString(file));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
