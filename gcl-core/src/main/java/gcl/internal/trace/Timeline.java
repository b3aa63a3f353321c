package gcl.internal.trace;

import gcl.internal.spi.Phase;
import java.util.Arrays;

/** The newest spans of one rank, three longs to each: start, end, and what it was. */
@SuppressWarnings("EnumOrdinal") // the ordinals never leave the job
public final class Timeline {
  private static final int WORDS = 3;
  private static final int FIRST_SPANS = 256;
  private static final int PHASE_BITS = 3;
  private static final int KEY_BITS = 13;
  private static final Phase[] PHASES = Phase.values();

  /** Reads spans. */
  interface Reader {
    void span(int key, Phase phase, long step, long from, long to);
  }

  private final int mostWords;
  private long[] words;
  private int next;
  private long added;

  Timeline(int mostSpans) {
    mostWords = mostSpans * WORDS;
    words = new long[Math.min(FIRST_SPANS * WORDS, mostWords)];
  }

  /** Returns the spans that are kept, in the order in which they ended. */
  public long[] words() {
    if (dropped() == 0) {
      return Arrays.copyOf(words, next);
    }
    long[] ordered = Arrays.copyOfRange(words, next, next + words.length);
    System.arraycopy(words, 0, ordered, words.length - next, next);
    return ordered;
  }

  /** Returns how many spans have made way for newer ones. */
  public long dropped() {
    return Math.max(0, added - mostWords / WORDS);
  }

  void add(int key, Phase phase, long step, long from, long to) {
    if (next == mostWords) {
      next = 0;
    } else if (next == words.length) {
      words = Arrays.copyOf(words, Math.min(2 * next, mostWords));
    }
    words[next++] = from;
    words[next++] = to;
    words[next++] = (((step << KEY_BITS) | key) << PHASE_BITS) | phase.ordinal();
    added++;
  }

  static void read(long[] words, Reader reader) {
    for (int at = 0; at < words.length; at += WORDS) {
      long what = words[at + 2];
      reader.span(
          (int) (what >>> PHASE_BITS) & ((1 << KEY_BITS) - 1),
          PHASES[(int) what & ((1 << PHASE_BITS) - 1)],
          what >>> (PHASE_BITS + KEY_BITS),
          words[at],
          words[at + 1]);
    }
  }
}
