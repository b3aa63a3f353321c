package gcl.programs.check;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.grid.Device;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;

/**
 * One rank's run of one check. A wrong result is noted and not thrown, so that the ranks stay in
 * step and the other checks still run.
 */
final class CheckRun {
  private static final int LONGEST_TEXT = 200;

  private final Random random;
  private final int cases;
  private final Path folder;
  private Optional<Device> device = Optional.empty();
  private String context = "";
  private Optional<String> failure = Optional.empty();

  CheckRun(long seed, int cases) {
    this(seed, cases, Path.of(""));
  }

  CheckRun(long seed, int cases, Path folder) {
    this.random = new Random(seed);
    this.cases = cases;
    this.folder = folder;
  }

  /** Returns numbers that are the same on all ranks, as long as all draw alike. */
  Random random() {
    return random;
  }

  int cases() {
    return cases;
  }

  /** Returns how many cases to run where one costs as much as several of a forward exchange. */
  int costlyCases() {
    return Math.ceilDiv(cases, 4);
  }

  /** Returns where a check may make a folder of its own. */
  Path folder() {
    return folder;
  }

  /** Has the check put its fields on a device. */
  void runOn(Device chosen) {
    device = Optional.of(chosen);
  }

  Optional<Device> device() {
    return device;
  }

  /** Runs {@code body} once for each random case, whose number a failure then gives. */
  void repeat(Runnable body) {
    for (int n = 0; n < cases; n++) {
      context = "case " + n + ": ";
      body.run();
    }
    context = "";
  }

  /** Notes a failure, of which the first is kept. */
  void fail(String what) {
    if (failure.isEmpty()) {
      failure = Optional.of(context + what);
    }
  }

  void expect(String what, boolean holds) {
    if (!holds) {
      fail("expected that " + what);
    }
  }

  /** Compares two values, and arrays element by element. */
  void expect(String what, Object actual, Object expected) {
    if (Objects.deepEquals(actual, expected)) {
      return;
    }
    if (actual.getClass().isArray() && actual.getClass().equals(expected.getClass())) {
      expect("the length of " + what, Array.getLength(actual), Array.getLength(expected));
      for (int n = 0; failure.isEmpty(); n++) {
        expect("element " + n + " of " + what, Array.get(actual, n), Array.get(expected, n));
      }
    } else {
      fail("%s is %s, not %s".formatted(what, text(actual), text(expected)));
    }
  }

  /** Expects {@code call} to throw, with a message that has all these words. */
  void expectRefusal(Class<? extends RuntimeException> type, Runnable call, String... words) {
    String wanted = type.getSimpleName() + " that says " + Arrays.toString(words);
    try {
      call.run();
      fail("a call returned in place of throwing " + wanted);
    } catch (RuntimeException e) {
      if (!type.isInstance(e) || !Arrays.stream(words).allMatch(e.toString()::contains)) {
        fail("a call threw " + e + " in place of " + wanted);
      }
    }
  }

  /** Expects {@code call} to be refused as bad input, with a message that has all these words. */
  void expectBadInput(Runnable call, String... words) {
    expectRefusal(IllegalArgumentException.class, call, words);
  }

  Optional<String> failure() {
    return failure;
  }

  /** Returns what the lowest rank that found a fault says, or nothing if none did. Collective. */
  String firstFailure(Communicator world) {
    String own = failure.map(what -> "rank " + world.rank() + ": " + what).orElse("");
    return world.allReduce(own, (low, high) -> low.isEmpty() ? high : low, Codec.STRING);
  }

  private static String text(Object value) {
    String text = value.toString();
    return text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text;
  }
}
