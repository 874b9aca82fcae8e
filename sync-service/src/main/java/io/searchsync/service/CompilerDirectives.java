package io.searchsync.service;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives HotSpot the file of compiler directives that the launcher names, if it names one. The JVM's
 * own flag for that prints a line, which would spoil a log in JSON.
 */
final class CompilerDirectives {
  private static final Logger log = LoggerFactory.getLogger(CompilerDirectives.class);

  private CompilerDirectives() {}

  static void load() {
    String file = System.getProperty("compiler.directives");
    if (file == null) {
      return;
    }
    try {
      ManagementFactory.getPlatformMBeanServer()
          .invoke(
              new ObjectName("com.sun.management:type=DiagnosticCommand"),
              "compilerDirectivesAdd",
              new Object[] {new String[] {'"' + file + '"'}},
              new String[] {String[].class.getName()});
    } catch (JMException e) {
      log.debug("This JVM takes no compiler directives", e);
    }
  }
}
