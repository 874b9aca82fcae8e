package io.searchsync.ops.servers;

/** The MySQL and MariaDB versions that can be started. */
public enum MySqlVersion {
  MYSQL_5_7("mysql", "5.7"),
  MYSQL_8_0("mysql", "8.0"),
  MYSQL_8_4("mysql", "8.4"),
  MYSQL_9_6("mysql", "9.6"),
  MARIADB_10_11("mariadb", "10.11");

  static final String PROPERTY = "servers.mysql";

  final String product;
  final String number;

  MySqlVersion(String product, String number) {
    this.product = product;
    this.number = number;
  }

  /** The one named by -Dservers.mysql, such as mysql-8.0 or mariadb-10.11. */
  public static MySqlVersion selected() {
    return Selection.of(PROPERTY, MYSQL_8_4);
  }

  public boolean isMariaDb() {
    return this == MARIADB_10_11;
  }

  public boolean isMySql8OrLater() {
    return this != MYSQL_5_7 && !isMariaDb();
  }

  @Override
  public String toString() {
    return product + "-" + number;
  }

  /** Statements on replication, written for MySQL 8, as this version takes them. */
  public String wording(String sql) {
    return isMySql8OrLater()
        ? sql
        : sql.replace("REPLICATION SOURCE", "MASTER")
            .replace("SOURCE_", "MASTER_")
            .replaceAll("REPLICA\\b", "SLAVE");
  }
}
