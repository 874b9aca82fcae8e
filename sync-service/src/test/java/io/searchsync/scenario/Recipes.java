package io.searchsync.scenario;

import io.searchsync.ops.driver.Checkout;
import io.searchsync.ops.process.Await;
import java.nio.file.Files;
import java.util.regex.Pattern;

/** The recipes page, as users read it. */
public final class Recipes {
  private Recipes() {}

  public static String yaml(String heading) {
    String page = Await.unchecked(() -> Files.readString(Checkout.resolve("docs/recipes.md")));
    return Pattern.compile(
            "## " + Pattern.quote(heading) + "\n.*?```yaml\n(.*?)```", Pattern.DOTALL)
        .matcher(page)
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }
}
