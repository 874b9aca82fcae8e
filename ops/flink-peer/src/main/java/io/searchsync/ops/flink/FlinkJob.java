package io.searchsync.ops.flink;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;

/** Runs Flink SQL in this process. Each argument is a statement, or an option as -Dkey=value. */
public final class FlinkJob {
  private FlinkJob() {}

  public static void main(String[] arguments) throws Exception {
    var options = new Configuration();
    for (String argument : arguments) {
      if (argument.startsWith("-D")) {
        String[] option = argument.substring(2).split("=", 2);
        options.setString(option[0], option[1]);
      }
    }
    TableEnvironment tables = TableEnvironment.create(options);
    for (String argument : arguments) {
      if (!argument.startsWith("-D")) {
        tables.executeSql(argument).await();
      }
    }
  }
}
