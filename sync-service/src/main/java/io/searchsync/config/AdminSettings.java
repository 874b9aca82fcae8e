package io.searchsync.config;

import org.jspecify.annotations.Nullable;

/**
 * @param token allows every call; if left out, one is generated into data-dir
 * @param readOnlyToken allows the calls that change nothing
 */
public record AdminSettings(@Nullable Secret token, @Nullable Secret readOnlyToken) {
  public AdminSettings {
    Require.that(
        token == null || !token.value().isBlank(),
        "token",
        "is empty; set it, or remove it to have one generated");
    Require.that(
        readOnlyToken == null || !readOnlyToken.value().isBlank(),
        "read-only-token",
        "is empty; set it or remove it");
    Require.that(
        token == null || !token.equals(readOnlyToken),
        "read-only-token",
        "is the same as admin.token; choose another");
  }
}
