package io.searchsync.ops.servers;

import static io.searchsync.ops.process.Await.unchecked;

import io.searchsync.ops.process.Child;
import io.searchsync.ops.process.Command;
import io.searchsync.ops.process.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A private CA, and a server certificate from it for 127.0.0.1 and localhost, as PEM files. */
public record Certificates(Path ca, Path certificate, Path key) {
  private static final int PKCS8_HEADER_BYTES = 26;
  private static final String STORE_PASSWORD = "throwaway";

  public static Certificates generate() {
    Path store = Scratch.folder("tls").resolve("keys.p12");
    generateKey(store, "-alias", "ca", "-dname", "CN=searchsync test CA", "-ext", "bc:c");
    generateKey(
        store,
        "-alias",
        "server",
        "-dname",
        "CN=127.0.0.1",
        "-signer",
        "ca",
        "-ext",
        "san=ip:127.0.0.1,dns:localhost");
    return unchecked(
        () -> {
          char[] password = STORE_PASSWORD.toCharArray();
          KeyStore keys = KeyStore.getInstance(store.toFile(), password);
          return new Certificates(
              pem(
                  store.resolveSibling("ca.pem"),
                  "CERTIFICATE",
                  keys.getCertificate("ca").getEncoded()),
              pem(
                  store.resolveSibling("server.pem"),
                  "CERTIFICATE",
                  keys.getCertificate("server").getEncoded()),
              pem(
                  store.resolveSibling("server-key.pem"),
                  "PRIVATE KEY",
                  keys.getKey("server", password).getEncoded()));
        });
  }

  /** With the key as PKCS #1, the only form that the yaSSL of old MySQL reads. */
  public Certificates withBareKey() {
    String text = unchecked(() -> Files.readString(key)).replaceAll("-----.*", "");
    byte[] wrapped = Base64.getMimeDecoder().decode(text);
    return new Certificates(
        ca,
        certificate,
        pem(
            key.resolveSibling("bare-key.pem"),
            "RSA PRIVATE KEY",
            Arrays.copyOfRange(wrapped, PKCS8_HEADER_BYTES, wrapped.length)));
  }

  /** A context that trusts this CA alone. */
  public SSLContext trust() {
    return unchecked(
        () -> {
          var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
          trust.init(
              KeyStore.getInstance(
                  ca.resolveSibling("keys.p12").toFile(), STORE_PASSWORD.toCharArray()));
          SSLContext context = SSLContext.getInstance("TLS");
          context.init(null, trust.getTrustManagers(), null);
          return context;
        });
  }

  List<Path> files() {
    return List.of(ca, certificate, key);
  }

  private static void generateKey(Path store, String... options) {
    var words = new ArrayList<>(List.of(Child.jdkTool("keytool"), "-genkeypair", "-keyalg", "RSA"));
    words.addAll(List.of("-keystore", store.toString(), "-storepass", STORE_PASSWORD));
    words.addAll(List.of(options));
    Command.of(words).check();
  }

  private static Path pem(Path file, String label, byte[] content) {
    String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
    return Scratch.write(
        file, "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n");
  }
}
