package gcl.internal.runtime;

import java.lang.StackWalker.StackFrame;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.StringJoiner;

/** What one rank has opened and not yet closed. Only the checking mode names all of it. */
public final class LeakTracker {
  private static final int MOST_NAMED = 8;

  private final int rank;
  private final boolean kept;
  private final Map<Object, String> open = new LinkedHashMap<>();
  private final SequencedMap<Object, Runnable> releases = new LinkedHashMap<>();
  private final Map<Object, Runnable> lastChecks = new LinkedHashMap<>();

  LeakTracker(int rank, boolean kept) {
    this.rank = rank;
    this.kept = kept;
  }

  /** Notes a resource, such as {@code a grid}, and the line of the program that opens it. */
  public synchronized void opened(Object resource, String kind) {
    if (kept) {
      open.put(resource, kind + " from " + caller());
    }
  }

  /** Has {@link #releaseAll} run {@code release}, unless the resource is closed before. */
  public synchronized void releaseAtEnd(Object resource, Runnable release) {
    releases.put(resource, release);
  }

  /**
   * Gives up what would hinder a later job, such as the lock of a file that was left open. The
   * newest goes first.
   */
  public synchronized void releaseAll() {
    releases.reversed().values().forEach(Runnable::run);
    releases.clear();
  }

  /** Has the rank's end throw a failure that a resource would have reported on closing. */
  public synchronized void checkIfLeftOpen(Object resource, Runnable check) {
    lastChecks.put(resource, check);
  }

  /** Forgets a resource. */
  public synchronized void closed(Object resource) {
    open.remove(resource);
    releases.remove(resource);
    lastChecks.remove(resource);
  }

  /** Throws if what is still open has failed or, the first time, if the checking mode sees any. */
  public synchronized void requireAllClosed() {
    lastChecks.values().forEach(Runnable::run);
    if (open.isEmpty()) {
      return;
    }
    var names = new StringJoiner(", ");
    open.values().stream().limit(MOST_NAMED).forEach(names::add);
    if (open.size() > MOST_NAMED) {
      names.add("and " + (open.size() - MOST_NAMED) + " more");
    }
    open.clear();
    throw new IllegalStateException(
        "rank %d never closed %s; open each in a try-with-resources".formatted(rank, names));
  }

  private static String caller() {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(frames -> frames.filter(LeakTracker::isProgram).findFirst())
        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
        .orElse("the library");
  }

  private static boolean isProgram(StackFrame frame) {
    Class<?> type = frame.getDeclaringClass();
    return !type.getProtectionDomain().equals(LeakTracker.class.getProtectionDomain())
        && !type.getName().startsWith("gcl.gpu.")
        && !type.getName().startsWith("java.");
  }
}
