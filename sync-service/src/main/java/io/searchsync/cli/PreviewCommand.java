package io.searchsync.cli;

import static java.util.Objects.requireNonNull;

import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.DefinitionFolder;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.read.Document;
import io.searchsync.schema.read.DocumentBatch;
import io.searchsync.schema.read.Refusal;
import io.searchsync.source.Mysql;
import io.searchsync.source.ServerChecks;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "preview",
    description = "Prints the document that a definition's file gives for one row.",
    footer = {"  searchsync preview goods 42", "  searchsync preview order_lines 7:2 --sql"})
final class PreviewCommand extends BaseCommand {
  @Parameters(
      index = "0",
      paramLabel = "INDEX",
      description = "An index's name, or a definition's file.")
  String index;

  @Parameters(
      index = "1",
      paramLabel = "ID",
      description =
          "The document's id. By default it is the primary key, with the parts of a composite one joined by a colon.")
  String id;

  @Option(names = "--sql", description = "Prints the queries before the document.")
  boolean sql;

  @Override
  int run() throws SQLException {
    ConfigFile config = loadConfig();
    var mysql = new Mysql(config);
    Definition definition = new DefinitionFolder(config).find(index);
    try (Connection connection = mysql.connectNow()) {
      DocumentModel model = mysql.bind(definition, connection);
      Optional<String> unknownZone = new ServerChecks(config).zoneProblem(connection, model);
      if (unknownZone.isPresent()) {
        throw new BadInputException(unknownZone.get());
      }
      if (sql) {
        model
            .reader()
            .statements(new DocumentId(id))
            .forEach(statement -> terminal().print(statement + ";\n"));
      }
      connection.setReadOnly(true);
      connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      connection.setAutoCommit(false);
      return show(model, connection);
    }
  }

  private int show(DocumentModel model, Connection connection) throws SQLException {
    DocumentBatch batch = model.reader().byIds(connection, List.of(new DocumentId(id)));
    if (!batch.documents().isEmpty()) {
      Document document = batch.documents().get(0);
      terminal().json(document.source());
      if (document.placement().routing() != null) {
        terminal().note("Routed by " + document.placement().routing());
      }
      return 0;
    }
    if (!batch.refusals().isEmpty()) {
      Refusal refusal = batch.refusals().get(0);
      terminal()
          .note(
              "Row %s would become a dead letter%s: %s"
                  .formatted(
                      id,
                      refusal.field() == null ? "" : " for its field " + refusal.field(),
                      refusal.cause()));
    } else if (model.reader().exists(connection, new DocumentId(id))) {
      terminal()
          .note(
              "Row %s has no document, because it does not pass `where` (%s)."
                  .formatted(id, requireNonNull(model.definition().source().where()).place()));
    } else {
      List<String> first =
          model.reader().rows(connection, KeyRange.ALL, null, 3).stream()
              .map(row -> row.id().text())
              .toList();
      terminal()
          .note(
              "The table %s has no row with the id %s. %s"
                  .formatted(
                      model.root().name(),
                      id,
                      first.isEmpty()
                          ? "It is empty."
                          : "Its ids start with: " + String.join(", ", first)));
    }
    return 1;
  }
}
