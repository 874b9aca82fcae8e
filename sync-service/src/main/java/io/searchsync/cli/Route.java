package io.searchsync.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** A path of the API with its query. Whatever is put in stays one segment or one value. */
record Route(String text) {
  static Route of(String path) {
    return new Route("/api/" + path);
  }

  static Route index(String name) {
    return of("indices/" + escape(name));
  }

  Route then(String segment) {
    return new Route(text + "/" + escape(segment));
  }

  /** Leaves out a parameter whose value is null. */
  Route with(String name, @Nullable Object value) {
    return value == null
        ? this
        : new Route(
            text + (text.contains("?") ? "&" : "?") + name + "=" + escape(value.toString()));
  }

  private static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
