package io.searchsync.admin;

import io.searchsync.base.Hashes;
import io.searchsync.config.DataFolder;
import io.searchsync.config.Secret;
import io.searchsync.config.Settings;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** The tokens that the API accepts. */
@Component
class Tokens {
  static final String ADMIN = "ADMIN";
  static final String READER = "READER";

  private static final Logger log = LoggerFactory.getLogger(Tokens.class);

  private final Map<String, byte[]> hashesByRole = new HashMap<>();

  Tokens(Settings settings, DataFolder folder) {
    Secret admin = settings.admin().token();
    if (admin == null) {
      log.info("The admin token is in {}", folder.path(DataFolder.TOKEN_FILE));
    }
    hashesByRole.put(
        ADMIN,
        Hashes.sha256(
            admin == null ? folder.readOrGenerate(DataFolder.TOKEN_FILE, 24) : admin.value()));
    Secret reader = settings.admin().readOnlyToken();
    if (reader != null) {
      hashesByRole.put(READER, Hashes.sha256(reader.value()));
    }
  }

  /** Compares hashes, in constant time, so that not even a token's length shows. */
  Optional<String> roleOf(String token) {
    byte[] hash = Hashes.sha256(token);
    return hashesByRole.entrySet().stream()
        .filter(known -> MessageDigest.isEqual(known.getValue(), hash))
        .map(Map.Entry::getKey)
        .findFirst();
  }
}
