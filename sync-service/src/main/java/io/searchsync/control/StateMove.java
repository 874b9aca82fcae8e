package io.searchsync.control;

import io.searchsync.base.Failures;
import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.DataFolder;
import io.searchsync.config.StateSettings;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Moves an installation's state to another store. The old one is marked first, so that at no moment
 * can instances run on both, and a move that was cut short can be made again.
 */
public final class StateMove {
  private static final int ROWS_PER_BATCH = 1000;

  /** One store's tables. */
  private record Side(ControlSchema control, Home home, Instances instances) {
    static Side of(StateStore store, ConfigFile config, DataFolder folder) {
      var control = new ControlSchema(store);
      control.migrate();
      var home = new Home(control, folder, config);
      return new Side(control, home, new Instances(control, config, folder, home));
    }

    long indices() {
      return control.sql("SELECT COUNT(*) FROM search_index").query(Long.class).single();
    }

    void requireStopped() {
      if (instances.count() > 0) {
        throw new BadInputException(
            "An instance is running on %s. Stop them all, and call again. One that was killed counts as running for %d s."
                .formatted(control.store(), Instances.LEASE.toSeconds()));
      }
      var unused = instances.strikeOffAll();
    }
  }

  private final ConfigFile config;
  private final DataFolder folder;

  public StateMove(ConfigFile config, DataFolder folder) {
    this.config = config;
    this.folder = folder;
  }

  /** Gives the number of indices that were moved. */
  public long run(StateStore source, StateStore target) {
    if (!source.exists()) {
      throw new BadInputException(
          "There is nothing to move: %s does not exist. Check --from, data-dir and mysql.control-schema."
              .formatted(source));
    }
    Side from = Side.of(source, config, folder);
    Side to = Side.of(target, config, folder);
    if (to.control().transaction(() -> takeBackUnfinished(from, to))) {
      return to.indices();
    }
    to.control().transaction(() -> requireFree(from, to));
    String destination = target.kind().toString();
    from.control()
        .transaction(
            () -> {
              from.home()
                  .lock()
                  .filter(move -> move.finished() || !move.to().equals(destination))
                  .ifPresent(
                      move -> {
                        throw new BadInputException(from.home().refusal(move));
                      });
              from.requireStopped();
              from.home().setMove(new Home.Move(destination, false));
            });
    try {
      to.control().transaction(() -> moveIn(from, to));
    } catch (RuntimeException e) {
      throw new Failures.Explained(
          "The move is not finished (%s). Nothing is lost: mend that, and call again."
              .formatted(Failures.describe(e)),
          e);
    }
    from.home().setMove(new Home.Move(destination, true));
    return to.indices();
  }

  /** Whether the state never left the target, since a move in the other direction was cut short. */
  private static boolean takeBackUnfinished(Side from, Side to) {
    boolean neverArrived =
        to.home()
                .lock()
                .equals(Optional.of(new Home.Move(from.control().store().kind().toString(), false)))
            && !from.control().installation().equals(to.control().installation());
    if (neverArrived) {
      to.home().setMove(null);
    }
    return neverArrived;
  }

  /** It may hold what this installation left behind, and nothing else. */
  private static void requireFree(Side from, Side to) {
    boolean leftBehind =
        to.home().lock().isPresent()
            && from.control().installation().equals(to.control().installation());
    if (!leftBehind && to.indices() > 0) {
      throw new BadInputException(
          "Nothing was moved, since %s has indices already. If an earlier move has finished, start the service. Otherwise name an empty schema or data folder."
              .formatted(to.control().store()));
    }
    to.requireStopped();
  }

  private void moveIn(Side from, Side to) {
    requireFree(from, to);
    for (String table : tables(to.control())) {
      to.control().sql("DELETE FROM " + table).update();
      from.control()
          .withConnection(
              reading -> to.control().withConnection(writing -> copy(table, reading, writing)));
    }
    to.home().setMove(null);
    new ClockRow(to.control(), config.settings())
        .restartFrom(
            Math.max(
                folder.readNumber(EmbeddedClock.CEILING_FILE).orElse(0L),
                folder.readNumber(Clock.HIGHEST_FILE).orElse(0L)));
    if (from.control().store().kind() == StateSettings.Store.SOURCE) {
      // Its position says nothing of GTIDs, and a server that it names is from an earlier move.
      new CaptureState(to.control(), to.instances()).setServer(new CaptureState.Server("", 0));
    }
    new Debts(to.control()).oweAll("its state was moved");
  }

  static List<String> tables(ControlSchema control) {
    return control.withConnection(
        connection -> {
          var names = new ArrayList<String>();
          try (ResultSet rows =
              connection
                  .getMetaData()
                  .getTables(connection.getCatalog(), null, null, new String[] {"TABLE"})) {
            while (rows.next()) {
              names.add(rows.getString("TABLE_NAME"));
            }
          }
          names.remove("flyway_schema_history");
          return names;
        });
  }

  private static boolean copy(String table, Connection reading, Connection writing)
      throws SQLException {
    try (Statement select = reading.createStatement();
        ResultSet rows = select.executeQuery("SELECT * FROM " + table)) {
      var columns = new ArrayList<String>();
      for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
        columns.add(rows.getMetaData().getColumnName(i));
      }
      String sql =
          "INSERT INTO %s (%s) VALUES (%s)"
              .formatted(
                  table,
                  String.join(", ", columns),
                  String.join(", ", Collections.nCopies(columns.size(), "?")));
      try (PreparedStatement insert = writing.prepareStatement(sql)) {
        for (int count = 1; rows.next(); count++) {
          for (int i = 1; i <= columns.size(); i++) {
            Object value = rows.getObject(i);
            insert.setObject(
                i,
                value instanceof LocalDateTime time
                    ? ControlSchema.time(time.toInstant(ZoneOffset.UTC))
                    : value);
          }
          insert.addBatch();
          if (count % ROWS_PER_BATCH == 0) {
            insert.executeBatch();
          }
        }
        insert.executeBatch();
      }
    }
    return true;
  }
}
