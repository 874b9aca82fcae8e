package io.searchsync.capture;

import io.searchsync.control.Generation;
import io.searchsync.control.Position;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ForeignKey;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.schema.model.Cascade;
import io.searchsync.schema.model.Watch;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A generation as capture follows it.
 *
 * @param boundAt the binlog's end when the tables were looked up. Rows before DDL that is older
 *     than this had another layout.
 */
record FollowedGeneration(
    Generation generation, DocumentModel model, Sieve sieve, Position boundAt) {
  long id() {
    return generation.id();
  }

  Routes routes() {
    return new Routes(
        generation.index(),
        generation.id(),
        model.watches(),
        model.cascades(),
        model.routing(),
        model.identity(),
        sieve);
  }

  /**
   * Every table whose changes matter: those that the definition names, and those that cascade into
   * them.
   */
  Stream<Table> tables() {
    return Stream.concat(
        model.watches().stream().map(Watch::table), model.cascades().stream().map(Cascade::parent));
  }

  /** The parents of their foreign keys. One that is missing starts to cascade when it is back. */
  Stream<TableName> referencedTables() {
    return tables().flatMap(table -> table.foreignKeys().stream()).map(ForeignKey::parent);
  }

  /** The column of that name in these tables, if it is used. */
  Stream<Column> used(Predicate<TableName> table, String columnName) {
    return Stream.concat(
            model.watches().stream()
                .filter(watch -> table.test(watch.table().name()))
                .flatMap(
                    watch ->
                        watch.table().columns().stream()
                            .filter(column -> watch.used().get(column.position()))),
            model.cascades().stream()
                .filter(cascade -> table.test(cascade.parent().name()))
                .flatMap(cascade -> cascade.referenced().stream()))
        .filter(column -> column.name().equalsIgnoreCase(columnName));
  }
}
