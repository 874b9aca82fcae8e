package io.searchsync.config;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/** The folder that one running instance has to itself. */
public final class DataFolder implements AutoCloseable {
  public static final String TOKEN_FILE = "admin-token";

  public static final FileAttribute<?> OWNER_ONLY =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

  private final Path root;
  private final FileChannel lock;
  private final String instanceId;

  public DataFolder(ConfigFile config) {
    root = config.dataDir().toAbsolutePath();
    try {
      Files.createDirectories(root);
      lock =
          FileChannel.open(
              root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (lock.tryLock() == null) {
        throw new BadInputException(
            "%s: another searchsync is running on %s. Stop it, or give this one a folder of its own."
                .formatted(config.place("data-dir"), root));
      }
      instanceId = readOrGenerate("instance-id", 8);
    } catch (IOException | UncheckedIOException e) {
      throw new BadInputException(
          "%s: cannot write to %s (%s). Name a folder that this user can write to."
              .formatted(config.place("data-dir"), root, e));
    }
  }

  /** The same after a restart, so that the instance takes up its own work at once. */
  public String instanceId() {
    return instanceId;
  }

  /** Differs in a copy of the folder, unless that is an image of its whole disk. */
  public String inode() {
    try {
      return Files.getAttribute(path("instance-id"), "unix:ino").toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path path(String name) {
    return root.resolve(name);
  }

  /** A random value kept under {@code name}, made on first use. */
  public String readOrGenerate(String name, int bytes) {
    return read(name)
        .orElseGet(
            () -> {
              byte[] random = new byte[bytes];
              new SecureRandom().nextBytes(random);
              String value = HexFormat.of().formatHex(random);
              write(name, value);
              return value;
            });
  }

  public Optional<String> read(String name) {
    try {
      return Files.exists(path(name))
          ? Optional.of(Files.readString(path(name)).strip()).filter(text -> !text.isEmpty())
          : Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Replaces the file in one step. It is readable by its owner alone. */
  public void write(String name, String value) {
    write(name, value, StandardOpenOption.WRITE);
  }

  private synchronized void write(String name, String value, StandardOpenOption how) {
    try {
      Path draft = path(name + ".new");
      Files.deleteIfExists(draft);
      Files.createFile(draft, OWNER_ONLY);
      Files.writeString(draft, value + "\n", StandardOpenOption.WRITE, how);
      Files.move(draft, path(name), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** As {@link #write}, and the new value outlasts a power cut. */
  public void writeDurably(String name, String value) {
    write(name, value, StandardOpenOption.SYNC);
    try (FileChannel folder = FileChannel.open(root)) {
      folder.force(true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Empty also if the file holds anything but a number. */
  public Optional<Long> readNumber(String name) {
    return read(name).filter(text -> text.matches("\\d{1,18}")).map(Long::parseLong);
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
