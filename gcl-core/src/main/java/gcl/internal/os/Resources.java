package gcl.internal.os;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicBoolean;

/** What an owner has to give back, the newest first. */
public final class Resources {
  /** Something to give back. */
  public interface Resource {
    void close();
  }

  private final Deque<Resource> open = new ArrayDeque<>();

  /** Returns a release that runs {@code action} the first time that any thread calls it. */
  public static Runnable once(Runnable action) {
    var done = new AtomicBoolean();
    return () -> {
      if (!done.getAndSet(true)) {
        action.run();
      }
    };
  }

  /** Has {@link #close} close this. */
  public void add(Resource resource) {
    open.push(resource);
  }

  /** Does the same, and returns the resource. */
  public <T extends Resource> T keep(T resource) {
    add(resource);
    return resource;
  }

  /** Gives everything back. Does nothing the second time. */
  public void close() {
    while (!open.isEmpty()) {
      open.pop().close();
    }
  }
}
