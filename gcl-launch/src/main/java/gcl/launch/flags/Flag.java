package gcl.launch.flags;

import java.util.List;
import java.util.stream.Stream;

/**
 * One flag of a command.
 *
 * @param names the long names without their hyphens; the first is the one that messages use
 * @param letter the short name, or empty
 * @param placeholder what stands for the value in the help, or empty if the flag takes none
 */
public record Flag(List<String> names, String letter, String placeholder, String help) {
  /** Returns a flag that takes no value. */
  public static Flag of(String name, String help) {
    return of(name, "", help);
  }

  /** Returns a flag that takes a value. */
  public static Flag of(String name, String placeholder, String help) {
    return new Flag(List.of(name), "", placeholder, help);
  }

  /** Returns this flag with a short name. */
  public Flag withLetter(char letter) {
    return new Flag(names, String.valueOf(letter), placeholder, help);
  }

  /** Returns this flag with one more spelling. */
  public Flag withAlias(String alias) {
    List<String> spellings = Stream.concat(names.stream(), Stream.of(alias)).toList();
    return new Flag(spellings, letter, placeholder, help);
  }

  /** Returns whether a value follows the flag. */
  public boolean takesValue() {
    return !placeholder.isEmpty();
  }

  /** Returns the flag as a user types it, such as {@code --nprocx}. */
  @Override
  public String toString() {
    return "--" + names.getFirst();
  }
}
