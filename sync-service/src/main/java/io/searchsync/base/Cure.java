package io.searchsync.base;

import java.util.regex.Pattern;

/**
 * Something that a message tells the operator to do, as each interface words it. Messages are made,
 * logged and stored with the REST call, and {@link #reword} turns that into another wording.
 */
public enum Cure {
  BUILD_ONLY(
      "POST /api/indices/%s/reindex?switch=manual",
      "searchsync reindex %s --switch manual", "the button Build only"),
  REINDEX("POST /api/indices/%s/reindex", "searchsync reindex %s", "the button Reindex"),
  SWITCH("POST /api/indices/%s/switch", "searchsync switch %s", "the button Switch"),
  ROLL_BACK("POST /api/indices/%s/rollback", "searchsync rollback %s", "the button Roll back"),
  RESUME("POST /api/indices/%s/resume", "searchsync resume %s", "the button Resume"),
  LIST_GENERATIONS("GET /api/indices/%s", "searchsync status %s", "The tab Status"),
  LIST_INDICES("GET /api/indices", "searchsync status", "The page Indices"),
  LIST_DEAD_LETTERS(
      "GET /api/dead-letters?generation=%s",
      "searchsync dead-letters --generation %s", "The tab Dead letters"),
  CANCEL_JOB("DELETE /api/jobs/%s", "searchsync jobs cancel %s", "the button Cancel job"),
  LIST_JOBS("GET /api/jobs", "searchsync jobs", "The tab Status"),
  IN_PLACE("?inPlace=true", "--in-place", "the button Apply in place"),
  FORCE("?force=true", "--force", "the button Switch anyway"),
  TAKE_OVER("?takeOver=true", "--take-over", "searchsync apply --take-over");

  /** Who reads a message. */
  public enum Wording {
    COMMAND_LINE,
    CONSOLE
  }

  /** An index's name or a number, without the full stop of a sentence that it ends. */
  private static final String SUBJECT = "([\\w.\\-]*[\\w\\-])";

  private final String call;
  private final String command;
  private final String console;
  private final Pattern pattern;

  Cure(String call, String command, String console) {
    this.call = call;
    this.command = command;
    this.console = console;
    pattern = Pattern.compile(Pattern.quote(call).replace("%s", "\\E" + SUBJECT + "\\Q"));
  }

  /** For a cure that names an index, a generation or a job. */
  public String of(Object subject) {
    return call.replace("%s", subject.toString());
  }

  @Override
  public String toString() {
    return call;
  }

  public static String reword(String message, Wording wording) {
    String reworded = message;
    for (Cure cure : values()) { // A call comes before any that it starts with.
      String words = wording == Wording.CONSOLE ? cure.console : cure.command;
      reworded = cure.pattern.matcher(reworded).replaceAll(words.replace("%s", "$1"));
    }
    return reworded;
  }
}
