package io.searchsync.starter;

import java.util.Locale;
import java.util.regex.Pattern;

/** Guesses from a column's name that its values should not be searchable. */
public final class SecretNames {
  private static final Pattern SECRET =
      Pattern.compile(
          "passw(or)?d|passphrase|passcode|密码|密钥|(secret|token|credential|pwd|(api|private|access|secret|auth|signing|encryption)_?key)s?\\d*(_|$)"
              + "|(^|_)(pass|pw|salt|hash|otp|totp|mfa|pin|ssn|cvv|cvc|iban|session_?(id|key)|credit_?card|card_?(no|num|number)|id_?card|(reset|recovery|verification)_?codes?)\\d*(_|$)");

  private SecretNames() {}

  public static boolean matches(String column) {
    return SECRET
        .matcher(column.replaceAll("(?<=[a-z])(?=[A-Z])|[ .\\-]", "_").toLowerCase(Locale.ROOT))
        .find();
  }
}
