package io.searchsync.starter;

import java.util.Locale;
import java.util.regex.Pattern;

/** Guesses from a column's name that its values should not be searchable. */
public final class SecretNames {
  private static final String ANYWHERE = "passw(or)?d|passphrase|passcode|密码|密钥|验证码|激活码|令牌";
  private static final String WORD_ENDS =
      "(secret|token|credential|pwd|(api|private|access|secret|auth|signing|encryption)_?key)s?";

  /** What a key or a code lets its holder do. */
  private static final String PURPOSES =
      "activat(e|ion)|reset|recover(y)?|forgot(ten)?|verif(y|ication)|validat(e|ion)|confirm(ation)?"
          + "|unlock|login|remember|invit(e|ation)|auth(orization|entication)?|secur(e|ity)|backup"
          + "|sms|captcha|2fa|two_?factor|one_?time";

  private static final String WORDS =
      "pass|pw|salt|hash|nonce|jwt|otp|totp|mfa|pin|ssn|cvv|cvc|iban|session_?(id|key)|credit_?card"
          + "|card_?(no|num|number)|id_?card|(app|client|consumer|licen[cs]e|master)_?keys?"
          + "|(%s)_?(key|code)s?".formatted(PURPOSES);

  /** Joomla and Magento call such a key by its purpose alone. */
  private static final String WHOLE_NAMES = "activation|confirmation";

  private static final Pattern SECRET =
      Pattern.compile(
          "%s|(%s|(^|_)(%s))\\d*(_|$)|^(%s)$".formatted(ANYWHERE, WORD_ENDS, WORDS, WHOLE_NAMES));

  /** Times, counts and kinds tell about a secret, or about something of the same name. */
  private static final Pattern ABOUT =
      Pattern.compile(
          ".*(?<!one)_(at|date|time|expires|expiry|count|rate|limit|type|enabled|required)"
              + "|(is|has|num)_.*|(max|total|prompt|completion|input|output)_tokens|tokens_used");

  private SecretNames() {}

  public static boolean matches(String column) {
    String words = column.replaceAll("(?<=[a-z])(?=[A-Z])|[ .\\-]", "_").toLowerCase(Locale.ROOT);
    return SECRET.matcher(words).find() && !ABOUT.matcher(words).matches();
  }
}
