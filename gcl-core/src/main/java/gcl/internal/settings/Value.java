package gcl.internal.settings;

import java.util.List;

/**
 * What a key is set to, with its variables expanded and its quotes removed.
 *
 * @param origin the file and line, the variable or the flag that set it
 */
public record Value(List<String> words, String origin) {
  /** Returns the words with a space between them. */
  public String text() {
    return String.join(" ", words);
  }
}
