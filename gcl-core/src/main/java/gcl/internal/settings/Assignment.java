package gcl.internal.settings;

import java.nio.file.Path;

/**
 * One statement of a profile, as it is written.
 *
 * @param name as {@link KeyNames#canonical} spells it
 * @param exported whether it starts with {@code export}
 * @param conditional whether it stands between make's {@code ifeq} and {@code endif}
 * @param folder that of its file
 * @param place how many assignments come before it, includes counted
 */
record Assignment(
    String name,
    Operator operator,
    String text,
    boolean exported,
    boolean conditional,
    Path folder,
    String origin,
    int place) {

  /** These mean what they do in make. */
  enum Operator {
    /** {@code =}, whose variables may be set further down. */
    DEFERRED,
    /** {@code :=}, whose variables have the values that they have so far. */
    IMMEDIATE,
    /** {@code +=} */
    APPEND,
    /** {@code ?=} */
    IF_UNSET;

    static Operator of(String symbol) {
      return switch (symbol) {
        case "=" -> DEFERRED;
        case "+=" -> APPEND;
        case "?=" -> IF_UNSET;
        default -> IMMEDIATE;
      };
    }
  }

  IllegalArgumentException mistake(String problem) {
    return new IllegalArgumentException(origin + ": " + problem);
  }
}
