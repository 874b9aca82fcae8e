package io.searchsync.check;

import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.schema.model.Cascade;
import io.searchsync.schema.model.Watch;
import io.searchsync.source.JoinIndexes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a definition's joins will cost MySQL, and what its tables' rows advise. */
final class TableAdvice {
  private static final long LARGE_FAN_OUT = 1000;

  private final DocumentModel model;
  private final Catalog catalog;
  private final Map<TableName, Long> rows = new HashMap<>();

  TableAdvice(DocumentModel model, Catalog catalog) {
    this.model = model;
    this.catalog = catalog;
  }

  List<String> all() throws SQLException {
    var advice = new ArrayList<>(JoinIndexes.missing(model));
    for (Watch watch : model.watches().subList(1, model.watches().size())) {
      if (watch.listed()) {
        advice.add(
            String.format(
                Locale.ROOT,
                "%s: no index can find an id in the list %s, so each change to %s scans %s, which has about %,d rows. If that is frequent, keep the ids in a link table, and join `through` it.",
                watch.place(),
                watch.parentColumns().get(0).name(),
                watch.table().name(),
                parent(watch).table().name(),
                rows(parent(watch))));
      }
      long documents = Math.min(rows(model.watches().get(0)), Math.round(documentsPerRow(watch)));
      if (documents >= LARGE_FAN_OUT) {
        advice.add(
            String.format(
                Locale.ROOT,
                "%s: large fan-out: a change to one row of %s rewrites about %,d documents. Keep columns that change often out of `%s`.",
                watch.place(),
                watch.table().name(),
                documents,
                watch.path()));
      }
    }
    model.cascades().stream().map(this::cascade).forEach(advice::add);
    advice.addAll(ValueAdvice.of(model, catalog));
    return advice;
  }

  long rows(Watch watch) throws SQLException {
    TableName name = watch.table().name();
    Long count = rows.get(name);
    if (count == null) {
      count = catalog.estimateRows(name);
      rows.put(name, count);
    }
    return count;
  }

  /** An average, as if rows were spread evenly. */
  private double documentsPerRow(Watch watch) throws SQLException {
    if (watch.parent() < 0) {
      return 1;
    }
    Watch parent = parent(watch);
    double parents =
        parent.table().isUnique(watch.parentColumns()) || rows(watch) == 0
            ? 1
            : Math.max(1, (double) rows(parent) / rows(watch));
    return parents * documentsPerRow(parent);
  }

  private String cascade(Cascade cascade) {
    String change =
        cascade.onDelete() && cascade.onUpdate()
            ? "a delete or key change"
            : cascade.onDelete() ? "a delete" : "a key change";
    return "Index %s: %s in %s cascades through a foreign key, which the binlog does not show. %s"
        .formatted(
            model.definition().name(),
            change,
            cascade.parent().name(),
            cascade.reach() == Cascade.Reach.UNKNOWN
                ? "Each one sets off a reconcile of the whole index. If that is frequent, have your application change the dependent rows itself, and drop the cascade."
                : "searchsync finds the affected documents itself, so there is nothing to do.");
  }

  private Watch parent(Watch watch) {
    return model.watches().get(watch.parent());
  }
}
