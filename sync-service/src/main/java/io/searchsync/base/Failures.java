package io.searchsync.base;

import io.searchsync.config.BadInputException;
import io.searchsync.schema.InvalidDefinitionException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;
import org.sqlite.SQLiteException;

/** Says in one line, for the operator, which component failed and how. */
public final class Failures {
  private Failures() {}

  /** A failure whose message is already written for the operator. */
  public static class Explained extends RuntimeException {
    public Explained(String message) {
      super(message);
    }

    public Explained(String message, Throwable cause) {
      super(message, cause);
    }
  }

  /** Work that is to be tried again later, with nothing at fault. It is no holdup. */
  public static final class Postponed extends Explained {
    public Postponed(String message) {
      super(message);
    }
  }

  public static String describe(Throwable failure) {
    String component = "";
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof Explained
          || cause instanceof BadInputException
          || cause instanceof InvalidDefinitionException) {
        return oneLine(cause);
      }
      if (cause instanceof SQLException
          || cause instanceof DataAccessException
          || cause instanceof TransactionException) {
        component = cause instanceof SQLiteException ? "The embedded state: " : "MySQL: ";
      } else if (cause instanceof KafkaException) {
        component = "Kafka: ";
      }
    }
    return component + rootMessage(failure);
  }

  public static boolean causedBy(Throwable failure, Class<? extends Throwable> type) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(type::isInstance);
  }

  public static String rootMessage(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return oneLine(root);
  }

  /** Control characters could forge log lines. */
  public static String printable(String text) {
    return text.replaceAll("\\p{Cntrl}+", " ");
  }

  private static String oneLine(Throwable failure) {
    return failure.getMessage() == null
        ? failure.getClass().getSimpleName()
        : printable(failure.getMessage());
  }
}
