package io.searchsync.servers;

import static io.searchsync.ops.process.Await.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import io.searchsync.ops.driver.RestClient;
import io.searchsync.ops.driver.SearchProxy;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Checks Signature Version 4 on requests as they arrive, with none of the SDK's code. */
final class SignatureVerifier implements SearchProxy.Gate {
  static final String REGION = "eu-west-1";
  static final String KEY = "TESTKEY";
  static final String SECRET = "test-secret";
  static final String TOKEN = "test-session-token";

  private static final Pattern AUTHORIZATION =
      Pattern.compile(
          "AWS4-HMAC-SHA256 Credential="
              + KEY
              + "/\\S+, SignedHeaders=(\\S*host\\S*), Signature=(\\w+)");

  final Queue<String> refused = new ConcurrentLinkedQueue<>();

  @Override
  public Optional<SearchProxy.Answer> refusal(HttpExchange request, byte[] body) {
    Matcher given =
        AUTHORIZATION.matcher(
            String.valueOf(request.getRequestHeaders().getFirst("Authorization")));
    if (!given.matches()) {
      return refuse(
          request, "Message", "User: anonymous is not authorized to perform: es:ESHttpGet");
    }
    String canonical = canonical(request, given.group(1), body);
    String time = request.getRequestHeaders().getFirst("X-Amz-Date");
    List<String> scope = List.of(time.substring(0, 8), REGION, "es", "aws4_request");
    byte[] key = ("AWS4" + SECRET).getBytes(UTF_8);
    for (String part : scope) {
      key = hmac(key, part);
    }
    String signed =
        String.join(
            "\n",
            "AWS4-HMAC-SHA256",
            time,
            String.join("/", scope),
            hash(canonical.getBytes(UTF_8)));
    return HexFormat.of().formatHex(hmac(key, signed)).equals(given.group(2))
            && canonical.contains("x-amz-security-token:" + TOKEN)
        ? Optional.empty()
        : refuse(
            request,
            "message",
            "The request signature we calculated does not match the signature you provided.\n\n"
                + canonical);
  }

  private static String canonical(HttpExchange request, String signedHeaders, byte[] body) {
    URI uri = request.getRequestURI();
    String query =
        uri.getRawQuery() == null
            ? ""
            : Stream.of(uri.getRawQuery().split("&", -1))
                .map(pair -> URLDecoder.decode(pair, UTF_8).split("=", 2))
                .sorted(Comparator.comparing(pair -> pair[0]))
                .map(pair -> encode(pair[0]) + "=" + encode(pair[1]))
                .collect(joining("&"));
    String headers =
        Stream.of(signedHeaders.split(";", -1))
            .map(
                name -> name + ":" + String.join(",", request.getRequestHeaders().get(name)) + "\n")
            .collect(joining());
    return String.join(
        "\n",
        request.getRequestMethod(),
        encode(uri.getRawPath()).replace("%2F", "/"),
        query,
        headers,
        signedHeaders,
        hash(body));
  }

  private Optional<SearchProxy.Answer> refuse(HttpExchange request, String key, String message) {
    refused.add(request.getRequestMethod() + " " + request.getRequestURI());
    return Optional.of(
        new SearchProxy.Answer(403, RestClient.JSON.writeValueAsString(Map.of(key, message))));
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8)
        .replace("+", "%20")
        .replace("*", "%2A")
        .replace("%7E", "~");
  }

  private static String hash(byte[] bytes) {
    return HexFormat.of()
        .formatHex(unchecked(() -> MessageDigest.getInstance("SHA-256")).digest(bytes));
  }

  private static byte[] hmac(byte[] key, String text) {
    return unchecked(
        () -> {
          Mac mac = Mac.getInstance("HmacSHA256");
          mac.init(new SecretKeySpec(key, "HmacSHA256"));
          return mac.doFinal(text.getBytes(UTF_8));
        });
  }
}
