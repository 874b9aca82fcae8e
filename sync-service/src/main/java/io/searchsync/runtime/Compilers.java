package io.searchsync.runtime;

import io.searchsync.config.DataFolder;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Switches HotSpot's optimising compiler off. The service mostly moves bytes between sockets, and
 * that compiler spends several times more CPU on its libraries than it then saves. A jar cannot
 * carry JVM flags, hence a directive at run time.
 */
public final class Compilers {
  private static final Logger log = LoggerFactory.getLogger(Compilers.class);
  private static final String DIRECTIVES = "[{match: \"*.*\", c2: {Exclude: true}}]";

  private Compilers() {}

  public static void useQuickOneAlone(DataFolder folder) {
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
