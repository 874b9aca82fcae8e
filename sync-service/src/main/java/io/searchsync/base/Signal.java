package io.searchsync.base;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Tells this instance's runners of new work at once. Other instances find it by polling. */
public final class Signal {
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  public void listen(Runnable listener) {
    listeners.add(listener);
  }

  public void fire() {
    listeners.forEach(Runnable::run);
  }
}
