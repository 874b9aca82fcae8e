package io.searchsync.job;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Tells this instance's runners of new work at once. Other instances find it by polling. */
final class Signal {
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  void listen(Runnable listener) {
    listeners.add(listener);
  }

  void fire() {
    listeners.forEach(Runnable::run);
  }
}
