package io.searchsync.config;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;

/** Reads a {@code ca-certificate} setting. */
public final class TrustedAuthority {
  private TrustedAuthority() {}

  public static KeyStore load(ConfigFile config, String key, String file) {
    return load(config.resolve(file), config.place(key));
  }

  /**
   * @param place the setting or option that named the file
   */
  public static KeyStore load(Path path, String place) {
    try (InputStream in = Files.newInputStream(path)) {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("ca" + store.size(), certificate);
      }
      if (store.size() == 0) {
        throw new IOException("it holds no certificate");
      }
      return store;
    } catch (IOException | GeneralSecurityException e) {
      throw new BadInputException(
          "%s: cannot read %s (%s). Name a PEM file with the authority's certificate."
              .formatted(place, path, e.getMessage()));
    }
  }
}
