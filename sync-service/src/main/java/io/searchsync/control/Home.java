package io.searchsync.control;

import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.DataFolder;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Optional;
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

  /** Whether the state was last used somewhere else. */
  public boolean moved() {
    return control
            .sql(
                "SELECT COUNT(*) FROM installation, clock WHERE server <> '' AND (NOT "
                    + control.onServerSql()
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
    control
        .sql(
            "UPDATE installation SET home = "
                + hereSql()
                + " WHERE name = ? AND NOT home <=> "
                + hereSql())
        .param(control.installation())
        .update();
  }

  /** An image of a server keeps its identity, and seldom its host's name and port too. */
  private String hereSql() {
    return "CONVERT(SHA2(CONCAT_WS(' ', HEX("
        + control.serverIdentitySql()
        + "), HEX(@@hostname), @@port, HEX(DATABASE())), 256) USING utf8mb4) COLLATE utf8mb4_bin";
  }

  private String note() {
    return String.join(
        " ", control.installation(), database, control.name(), machine(), folder.inode());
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
    control
        .sql("UPDATE installation SET source_database = ? WHERE source_database IS NULL")
        .param(database)
        .update();
    String owner =
        control.sql("SELECT source_database FROM installation").query(String.class).single();
    if (!owner.equals(database)) {
      throw new BadInputException(
          "%s: the schema %s belongs to an installation that syncs the database %s, and this one syncs %s. Set mysql.control-schema to a schema of its own."
              .formatted(config.place("mysql.database"), control.name(), owner, database));
    }
  }
}
