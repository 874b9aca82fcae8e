package io.searchsync.control;

import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.DataFolder;
import io.searchsync.config.StateSettings;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Where the installation lives: the server and schema that hold its state. A copy of that state and
 * a replica that has taken over both turn up in another place. Only an instance that has run the
 * installation before can vouch that it has moved, and has not been copied.
 */
@Component
public class Home {
  private static final String NOTE_FILE = "installation";

  private final ControlSchema control;
  private final DataFolder folder;
  private final ConfigFile config;
  private final String database;

  Home(ControlSchema control, DataFolder folder, ConfigFile config) {
    this.control = control;
    this.folder = folder;
    this.config = config;
    database = config.settings().mysql().database();
  }

  /**
   * Whether the state was last used somewhere else: an embedded one, in another copy of its folder.
   */
  public boolean moved() {
    if (!onAServer()) { // A container's host name changes, while its volume stays.
      return folder
          .read(NOTE_FILE)
          .filter(note -> !note.endsWith(" " + folder.inode()))
          .isPresent();
    }
    return control
            .sql(
                "SELECT COUNT(*) FROM installation, clock WHERE server <> '' AND (NOT "
                    + ClockRow.onServerSql(control.store())
                    + " OR home <> "
                    + hereSql()
                    + ")")
            .query(Integer.class)
            .single()
        > 0;
  }

  /**
   * Whether this very data folder, on this host, has run this installation, under the names that it
   * has now.
   */
  public boolean known() {
    return folder.read(NOTE_FILE).equals(Optional.of(note()));
  }

  /** Makes this place the installation's home, and this folder one that knows it. */
  public void settle() {
    follow();
    folder.write(NOTE_FILE, note());
  }

  /** For a running instance, which has seen its MySQL move. */
  public void follow() {
    if (onAServer()) {
      control
          .sql(
              "UPDATE installation SET home = "
                  + hereSql()
                  + " WHERE name = ? AND NOT home <=> "
                  + hereSql())
          .param(control.installation())
          .update();
    }
  }

  private boolean onAServer() {
    return control.store().kind() != StateSettings.Store.EMBEDDED;
  }

  /** An image of a server keeps its identity, and seldom its host's name and port too. */
  private String hereSql() {
    return "CONVERT(SHA2(CONCAT_WS(' ', HEX("
        + control.store().serverSql()
        + "), HEX(@@hostname), @@port, HEX(DATABASE())), 256) USING utf8mb4) COLLATE utf8mb4_bin";
  }

  private String note() {
    return String.join(
        " ",
        control.installation(),
        database,
        config.settings().mysql().controlSchema(),
        machine(),
        folder.inode());
  }

  private static String machine() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException unresolved) {
      return "unnamed";
    }
  }

  /** Definitions name tables without their database, so they must never be read against another. */
  public void claimDatabase() {
    lock()
        .ifPresent(
            move -> {
              throw new BadInputException(refusal(move));
            });
    control
        .sql("UPDATE installation SET source_database = ? WHERE source_database IS NULL")
        .param(database)
        .update();
    String owner =
        control.sql("SELECT source_database FROM installation").query(String.class).single();
    if (!owner.equals(database)) {
      throw new BadInputException(
          "%s: %s belongs to an installation that syncs the database %s, and this one syncs %s. %s"
              .formatted(
                  config.place("mysql.database"),
                  control.store(),
                  owner,
                  database,
                  onAServer()
                      ? "Set mysql.control-schema to a schema of its own."
                      : "Set data-dir to a folder of its own."));
    }
  }

  /**
   * That the state has left this store.
   *
   * @param finished false if the other store may not have it yet
   */
  record Move(String to, boolean finished) {}

  /** Holds the installation's row for the transaction. Empty unless the state has left. */
  Optional<Move> lock() {
    return control
        .sql("SELECT moved_to, moved FROM installation FOR UPDATE")
        .query(
            (row, n) ->
                row.getString(1) == null
                    ? Optional.<Move>empty()
                    : Optional.of(new Move(row.getString(1), row.getBoolean(2))))
        .single();
  }

  String refusal(Move move) {
    return "%s: %s %s to the store %s. Set state.store to that%s. To use this store again, set it here and run: searchsync move-state --from %4$s"
        .formatted(
            config.place("state.store"),
            control.store(),
            move.finished() ? "has been moved" : "was being moved",
            move.to(),
            move.finished() ? "" : ", and run move-state again");
  }

  /**
   * @param move null if the state is here
   */
  void setMove(@Nullable Move move) {
    control
        .sql("UPDATE installation SET moved_to = ?, moved = ?")
        .param(move == null ? null : move.to())
        .param(move != null && move.finished())
        .update();
  }

  /** Takes the name of an installation whose state is lost. Only for one that has no index yet. */
  void takeName(String installation) {
    control.sql("UPDATE installation SET name = ?").param(installation).update();
    control.readInstallation();
    settle();
  }
}
