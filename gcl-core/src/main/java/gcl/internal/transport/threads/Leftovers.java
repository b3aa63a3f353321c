package gcl.internal.transport.threads;

import gcl.internal.transport.Leftover;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the ranks of a job have not freed, because they failed or forgot. */
final class Leftovers {
  private final Set<Leftover> all = ConcurrentHashMap.newKeySet();

  /** Adds one, and returns what takes it out again. */
  Runnable add(Leftover leftover) {
    all.add(leftover);
    return () -> all.remove(leftover);
  }

  /** Frees them all, or none if any is still at work and so may write to another's memory. */
  void free() {
    List<Leftover> left = List.copyOf(all);
    all.clear();
    if (left.stream().filter(Leftover::drain).count() == left.size()) {
      left.forEach(Leftover::free);
    }
  }
}
