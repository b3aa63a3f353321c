package gcl.launch.flags;

import java.util.List;
import java.util.stream.Stream;

/**
 * One flag of a command.
 *
 * @param names the long names without their hyphens; the first is the one that messages use
 * @param letter the short name, or empty
 * @param placeholder what stands for the value in the help, or empty if the flag takes none
 * @param help empty for a flag that only {@code gcl} passes to its own processes
 * @param fallback the value if the flag is not given, or words that describe it, or empty
 */
public record Flag(
    List<String> names, String letter, String placeholder, String help, String fallback) {
  /** Returns a flag that takes no value. */
  public static Flag of(String name, String help) {
    return of(name, "", help);
  }

  /** Returns a flag that takes a value. */
  public static Flag of(String name, String placeholder, String help) {
    return new Flag(List.of(name), "", placeholder, help, "");
  }

  /** Returns a flag that takes no value, and that the help leaves out. */
  public static Flag internal(String name) {
    return of(name, "");
  }

  /** Returns this flag with a short name. */
  public Flag withLetter(char letter) {
    return new Flag(names, String.valueOf(letter), placeholder, help, fallback);
  }

  /** Returns this flag with one more spelling. */
  public Flag withAlias(String alias) {
    List<String> spellings = Stream.concat(names.stream(), Stream.of(alias)).toList();
    return new Flag(spellings, letter, placeholder, help, fallback);
  }

  /** Returns this flag with a default, which the help shows and {@link Arguments#count} reads. */
  public Flag withDefault(Object value) {
    return new Flag(names, letter, placeholder, help, value.toString());
  }

  /** Returns whether a value follows the flag. */
  public boolean takesValue() {
    return !placeholder.isEmpty();
  }

  /**
   * Returns whether that may be left out, as brackets round the placeholder say. It is then the
   * default.
   */
  public boolean mayLackValue() {
    return placeholder.startsWith("[");
  }

  /** Returns whether both are one flag, to which each command may give its own help and default. */
  boolean is(Flag other) {
    return names.equals(other.names) && placeholder.equals(other.placeholder);
  }

  /** Returns the flag as a user types it, such as {@code --nprocx}. */
  @Override
  public String toString() {
    return "--" + names.getFirst();
  }
}
