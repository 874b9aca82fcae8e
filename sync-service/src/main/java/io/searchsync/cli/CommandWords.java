package io.searchsync.cli;

/** The service words its cures as REST calls. Someone at the command line wants commands. */
final class CommandWords {
  private CommandWords() {}

  static String of(String text) {
    return text.replace("?force=true", "--force")
        .replace("?takeOver=true", "--take-over")
        .replace("reindex?switch=manual", "reindex --switch manual")
        .replaceAll("POST /api/indices/([\\w.\\-]+)/(\\w+)", "searchsync $2 $1")
        .replaceAll("GET /api/indices/([\\w.\\-]+)", "searchsync status $1")
        .replace("GET /api/indices", "searchsync status")
        .replace("GET /api/dead-letters?generation=", "searchsync dead-letters --generation ")
        .replace("DELETE /api/jobs/", "searchsync jobs cancel ")
        .replace("GET /api/jobs", "searchsync jobs");
  }
}
