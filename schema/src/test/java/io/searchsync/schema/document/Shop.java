package io.searchsync.schema.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.RestClient;
import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.Names;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.schema.SourceSession;
import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.definition.DefinitionParser;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.key.RootRow;
import io.searchsync.schema.key.RowKey;
import io.searchsync.schema.read.Document;
import io.searchsync.schema.read.DocumentBatch;
import io.searchsync.schema.read.ReadOptions;
import java.io.ByteArrayOutputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A fresh database, written as root and read as the service's account, which has only SELECT. */
final class Shop implements AutoCloseable {
  static final ReadOptions OPTIONS =
      new ReadOptions(ZoneId.of("Asia/Shanghai"), 10 << 20, 32 << 20);

  final Database db = SharedServers.mysql().createDatabase();
  final Connection connection;
  private final List<String> indices = new ArrayList<>();

  Shop() throws SQLException {
    Properties properties = new Properties();
    properties.putAll(SourceSession.DRIVER_PROPERTIES);
    properties.putAll(
        Map.of("user", db.user(), "password", db.password(), "allowPublicKeyRetrieval", "true"));
    connection =
        DriverManager.getConnection(
            "jdbc:mysql://" + db.server().host() + ":" + db.server().port() + "/", properties);
    try (Statement statement = connection.createStatement()) {
      statement.execute(SourceSession.INIT_SQL);
    }
    db.execute("SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00', sql_log_bin = 0");
  }

  static JsonNode json(String text) {
    return RestClient.JSON.readTree(text);
  }

  static List<DocumentId> ids(Collection<String> texts) {
    return texts.stream().map(DocumentId::new).toList();
  }

  static List<String> texts(List<RootRow> rows) {
    return rows.stream().map(row -> row.id().text()).toList();
  }

  static SearchClient search() {
    return new SearchClient(SharedServers.search());
  }

  DocumentModel bind(String yaml) throws SQLException {
    return bind(yaml, OPTIONS);
  }

  DocumentModel bind(String yaml, ReadOptions options) throws SQLException {
    return DocumentModel.bind(
        DefinitionParser.parse("test", "test.yml", yaml),
        new Catalog(connection, db.name()),
        options);
  }

  /** Every document, read a few rows at a time. */
  List<Document> documents(DocumentModel model, int page) throws SQLException {
    List<Document> documents = new ArrayList<>();
    RowKey after = null;
    do {
      DocumentBatch batch = model.reader().range(connection, new KeyRange(after, null), page);
      assertThat(batch.refusals()).isEmpty();
      assertThat(batch.documents())
          .noneMatch(next -> documents.stream().anyMatch(seen -> seen.id().equals(next.id())));
      documents.addAll(batch.documents());
      after = batch.resumeAfter();
    } while (after != null);
    return documents;
  }

  Map<String, JsonNode> sources(DocumentModel model) throws SQLException {
    Map<String, JsonNode> sources = new LinkedHashMap<>();
    documents(model, 7)
        .forEach(document -> sources.put(document.id().text(), json(document.source().toString())));
    return sources;
  }

  Document document(DocumentModel model, String id) throws SQLException {
    DocumentBatch batch = model.reader().byIds(connection, ids(List.of(id)));
    assertThat(batch.refusals()).isEmpty();
    assertThat(batch.documents()).as("documents with id %s", id).hasSize(1);
    return batch.documents().get(0);
  }

  /** Loads every document into a new index on the real search server, and gives its name. */
  String index(DocumentModel model) throws SQLException {
    String index = Names.unique("schema");
    ObjectNode body = JsonNodeFactory.instance.objectNode().set("mappings", model.mappings());
    body.set(
        "settings",
        model
            .requiredSettings()
            .put("number_of_replicas", 0)
            .setAll(model.definition().settings()));
    search().put("/" + index, body.toString());
    indices.add(index);
    ByteArrayOutputStream bulk = new ByteArrayOutputStream();
    for (Document document : documents(model, 100)) {
      ObjectNode action = JsonNodeFactory.instance.objectNode();
      action.putObject("index").put("_id", document.id().text());
      bulk.writeBytes((action + "\n").getBytes(UTF_8));
      bulk.writeBytes(document.body());
      bulk.write('\n');
    }
    JsonNode reply =
        search()
            .call(
                "POST",
                "/" + index + "/_bulk?refresh=true",
                "application/x-ndjson",
                bulk.toByteArray())
            .json();
    assertThat(reply.path("items").findValues("error")).isEmpty();
    assertThat(reply.path("items")).isNotEmpty();
    return index;
  }

  static List<String> find(String index, String query) {
    return search()
        .post(
            "/" + index + "/_search",
            "{\"_source\": false, \"size\": 100, \"query\": " + query + "}")
        .findValuesAsString("_id");
  }

  @Override
  public void close() throws SQLException {
    indices.forEach(index -> search().delete("/" + index));
    connection.close();
    db.close();
  }
}
