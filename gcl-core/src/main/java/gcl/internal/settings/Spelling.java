package gcl.internal.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Guesses what a user meant to type. */
public final class Spelling {
  /** Beyond this many characters a word is no slip of the finger, and comparing it is slow. */
  private static final int LONGEST = 100;

  private Spelling() {}

  /** Returns the known word, of at least one, that the fewest edits turn {@code typed} into. */
  public static String nearest(String typed, Collection<String> known) {
    String word = typed.substring(0, Math.min(typed.length(), LONGEST)).toLowerCase(Locale.ROOT);
    return known.stream()
        .min(Comparator.comparingInt(other -> edits(word, other.toLowerCase(Locale.ROOT))))
        .orElseThrow();
  }

  /** Returns whether {@code typed} is so like {@code known} that it is probably a slip. */
  static boolean isSlipOf(String typed, String known) {
    int allowed = known.length() < 7 ? 1 : 2;
    return Math.abs(typed.length() - known.length()) <= allowed
        && edits(typed.toLowerCase(Locale.ROOT), known.toLowerCase(Locale.ROOT)) <= allowed;
  }

  /** Levenshtein's distance, one row of the table at a time. */
  private static int edits(String from, String to) {
    int[] row = new int[to.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0];
      row[0] = i + 1;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
