package io.searchsync.ops.bench;

/**
 * The documents of the benchmark, said three ways: as a definition, as a mapping for the other
 * contenders, and as SQL that owes nothing to searchsync.
 */
enum Shape {
  PLAIN,
  /** With the brand, and with sales as a counter. */
  BRANDED,
  /** With the brand and nested SKUs. */
  JOINED;

  /** The settings that end a load into an index made from {@link #index}. */
  static final String AFTER_LOAD = "{\"refresh_interval\": null}";

  private static final String TITLE =
      "{\"type\": \"text\", \"fields\": {\"keyword\": {\"type\": \"keyword\"}}}";

  String definition() {
    String goods =
        """
        table: goods
        settings: {number_of_shards: 3, number_of_replicas: 0}
        fields:
          id: {mapping: {type: long}}
          title: {mapping: %s}
          category: {mapping: {type: keyword}}
          price: {mapping: {type: double}}
          sales: {mapping: {type: integer}%s}
        """
            .formatted(TITLE, this == BRANDED ? ", counter: true" : "");
    String brand =
        """
        brand:
          one: brands
          join: {brand_id: id}
          fields:
            name: {mapping: {type: keyword}}
            country: {mapping: {type: keyword}}
        """;
    String skus =
        """
        skus:
          many: skus
          join: {id: goods_id}
          mapping: {type: nested}
          fields:
            id: {mapping: {type: long}}
            colour: {mapping: {type: keyword}}
            stock: {mapping: {type: integer}}
        """;
    return goods + joins(brand.indent(2), skus.indent(2));
  }

  /** The body that creates the index, with refreshing off as for any bulk load. */
  String index() {
    return """
        {"settings": {"number_of_shards": 3, "number_of_replicas": 0, "refresh_interval": -1},
         "mappings": {"dynamic": "strict", "properties": {
           "id": {"type": "long"}, "title": %s, "category": {"type": "keyword"},
           "price": {"type": "double"}, "sales": {"type": "integer"}%s}}}
        """
        .formatted(
            TITLE,
            joins(
                """
                , "brand": {"properties": {"name": {"type": "keyword"}, "country": {"type": "keyword"}}}
                """,
                """
                , "skus": {"type": "nested", "properties":
                  {"id": {"type": "long"}, "colour": {"type": "keyword"}, "stock": {"type": "integer"}}}
                """));
  }

  /** A query for each document's id and JSON. */
  String query() {
    return """
        SELECT g.id, CONCAT('{"id":', g.id, ',"title":', JSON_QUOTE(title), ',"category":', JSON_QUOTE(category),
          ',"price":', price, ',"sales":', sales, %s '}')
        FROM goods g
        """
        .formatted(
            joins(
                """
                (SELECT CONCAT(',"brand":{"name":', JSON_QUOTE(name), ',"country":"', country, '"}')
                 FROM brands b WHERE b.id = g.brand_id),
                """,
                """
                (SELECT CONCAT(',"skus":[',
                   GROUP_CONCAT('{"id":', s.id, ',"colour":"', colour, '","stock":', stock, '}'), ']')
                 FROM skus s WHERE s.goods_id = g.id),
                """));
  }

  private String joins(String brand, String skus) {
    return switch (this) {
      case PLAIN -> "";
      case BRANDED -> brand;
      case JOINED -> brand + skus;
    };
  }
}
