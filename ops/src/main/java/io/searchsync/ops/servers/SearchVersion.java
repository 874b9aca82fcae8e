package io.searchsync.ops.servers;

/** The Elasticsearch and OpenSearch versions that can be started. */
public enum SearchVersion {
  ELASTICSEARCH_7_17("elasticsearch", "7.17.29"),
  ELASTICSEARCH_8_19("elasticsearch", "8.19.21"),
  ELASTICSEARCH_9_2("elasticsearch", "9.2.4"),
  OPENSEARCH_2_19("opensearch", "2.19.1"),
  OPENSEARCH_3_5("opensearch", "3.5.0");

  static final String PROPERTY = "servers.search";

  final String product;
  final String number;

  SearchVersion(String product, String number) {
    this.product = product;
    this.number = number;
  }

  /** The one named by -Dservers.search, such as elasticsearch-7.17 or opensearch-3.5. */
  public static SearchVersion selected() {
    return Selection.of(PROPERTY, ELASTICSEARCH_8_19);
  }

  public boolean isOpenSearch() {
    return product.equals("opensearch");
  }

  @Override
  public String toString() {
    return product + "-" + number.substring(0, number.lastIndexOf('.'));
  }
}
