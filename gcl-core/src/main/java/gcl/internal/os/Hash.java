package gcl.internal.os;

/** Hashes that are the same on every rank, and look random for any pattern of numbers. */
public final class Hash {
  private Hash() {}

  /** Returns a number's bits scrambled. This is SplitMix64's finaliser. */
  public static long mix(long number) {
    long bits = (number ^ (number >>> 30)) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
    return bits ^ (bits >>> 31);
  }

  /** Returns a hash that two lists which differ share once in 2<sup>64</sup> times. */
  public static long of(int... numbers) {
    long hash = mix(numbers.length);
    for (int number : numbers) {
      hash = mix(hash + number);
    }
    return hash;
  }

  /** Returns such a hash of a text. */
  public static long of(String text) {
    return of(text.chars().toArray());
  }
}
