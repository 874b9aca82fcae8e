package io.searchsync.base;

import io.searchsync.config.DataFolder;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Confines HotSpot's optimising compiler to the loops over bytes. On the rest of the libraries it
 * spends several times more CPU than it then saves. A jar cannot carry JVM flags, hence a directive
 * at run time.
 */
public final class Compilers {
  private static final Logger log = LoggerFactory.getLogger(Compilers.class);

  /** Only that compiler uses the processor's instructions for TLS and for Kafka's checksums. */
  private static final String DIRECTIVES =
      """
      [{match: ["com/sun/crypto/*.*", "java/util/zip/CRC32C.*", "com/mysql/cj/protocol/*.*",
                "tools/jackson/core/*.*", "com/dynatrace/*.*",
                "io/searchsync/schema/document/JsonBuffer.*", "io/searchsync/write/BulkBody.*"],
        c2: {Exclude: false}},
       {match: "*.*", c2: {Exclude: true}}]""";

  private Compilers() {}

  public static void confine(DataFolder folder) {
    String file = "compiler-directives";
    folder.write(file, DIRECTIVES);
    try {
      ManagementFactory.getPlatformMBeanServer()
          .invoke(
              new ObjectName("com.sun.management:type=DiagnosticCommand"),
              "compilerDirectivesAdd",
              new Object[] {new String[] {'"' + folder.path(file).toString() + '"'}},
              new String[] {String[].class.getName()});
    } catch (JMException e) {
      log.debug("This JVM takes no compiler directives", e);
    }
  }
}
