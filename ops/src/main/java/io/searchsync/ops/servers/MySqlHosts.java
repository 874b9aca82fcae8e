package io.searchsync.ops.servers;

import io.searchsync.ops.process.Command;
import io.searchsync.ops.process.Loopback;
import io.searchsync.ops.process.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.utility.MountableFile;

/** Sets up MySQL or MariaDB, in a container or as a local process. */
final class MySqlHosts {
  private MySqlHosts() {}

  /**
   * @param files what the options name, for a container to have under the same paths
   */
  static Host create(
      MySqlVersion version, Tuning tuning, int port, List<String> extra, List<Path> files) {
    var options = new ArrayList<String>();
    // The port makes a server id that no replica on this machine shares.
    options.addAll(List.of("--server-id=" + port, "--log-bin=binlog", "--max-connections=2000"));
    options.addAll(
        version.isMariaDb()
            ? List.of("--binlog-format=ROW", "--character-set-server=utf8mb4")
            : List.of(
                "--loose-mysqlx=OFF",
                "--max-allowed-packet=64M",
                "--loose-plugin-load-add=semisync_"
                    + (version.isMySql8OrLater() ? "source.so" : "master.so")));
    options.add("--default-time-zone=+00:00");
    options.addAll(
        tuning == Tuning.REAL
            ? List.of("--innodb-buffer-pool-size=2G")
            : List.of(
                "--innodb-buffer-pool-size=256M",
                "--innodb-flush-log-at-trx-commit=2",
                "--innodb-flush-method=nosync",
                "--innodb-doublewrite=OFF",
                "--sync-binlog=0"));
    options.addAll(extra);
    return ContainerHost.isAvailable()
        ? container(version, port, options, files)
        : local(version, port, options);
  }

  private static Host container(
      MySqlVersion version, int port, List<String> options, List<Path> files) {
    GenericContainer<?> container = new GenericContainer<>(version.product + ":" + version.number);
    container.addEnv("MYSQL_ALLOW_EMPTY_PASSWORD", "yes");
    container.setCommand(options.toArray(String[]::new));
    files.forEach(
        file ->
            container.withCopyFileToContainer(MountableFile.forHostPath(file), file.toString()));
    return new ContainerHost(container, 3306, port);
  }

  private static Host local(MySqlVersion version, int port, List<String> options) {
    Path mysqld = Installer.mysqld(version);
    Path folder = Scratch.folder("mysql");
    var common = new ArrayList<>(List.of("--no-defaults", "--datadir=" + folder.resolve("data")));
    common.add("--tmpdir=" + folder);
    if (Installer.ROOT) {
      common.add("--user=root");
    }

    Path home = mysqld.resolveSibling("..").normalize();
    if (version == MySqlVersion.MYSQL_5_7 && Files.isDirectory(home.resolve("conda-meta"))) {
      // conda-forge's build looks for both elsewhere.
      common.add("--lc-messages-dir=" + home.resolve("share/mysql"));
      common.add("--plugin-dir=" + home.resolve("lib/plugin"));
    }

    var initialize = new ArrayList<>(common);
    if (version.isMariaDb()) {
      initialize.add(0, "mariadb-install-db");
      initialize.add("--skip-name-resolve");
      initialize.addAll(List.of("--auth-root-authentication-method=normal", "--skip-test-db"));
    } else {
      initialize.add(0, mysqld.toString());
      initialize.addAll(List.of("--initialize-insecure", "--innodb-flush-method=nosync"));
    }
    // The one option that is fixed when the data folder is made.
    options.stream().filter(option -> option.startsWith("--lower")).forEach(initialize::add);
    Command.of(initialize).check();

    var command = new ArrayList<>(List.of(mysqld.toString()));
    command.addAll(common);
    command.addAll(List.of("--bind-address=" + Loopback.HOST, "--port=" + port, "--socket=socket"));
    command.addAll(options);
    return new LocalHost(folder, command, Map.of());
  }
}
