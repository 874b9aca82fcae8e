package io.searchsync.ops.process;

import java.util.Map;

/** The variables of the processes that tests start. */
final class Environment {
  private Environment() {}

  /** None gets the AWS identity of the user or the machine, or asks a metadata service for one. */
  static void set(ProcessBuilder process, Map<String, String> variables) {
    Map<String, String> environment = process.environment();
    environment.keySet().removeIf(name -> name.startsWith("AWS_"));
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    environment.putAll(variables);
  }
}
