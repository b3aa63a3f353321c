package gcl.internal.settings;

import gcl.internal.settings.Assignment.Operator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The assignments of a profile, and their values. A value is worked out only when it is asked for,
 * so a compiler's setting may hold anything that make accepts.
 */
final class Variables {
  /** Stands for the folder of the file in which it is written. */
  private static final String PROFILE_DIR = "PROFILE_DIR";

  private static final int DEEPEST = 100;
  private static final int MOST_WORDS = 100_000;

  private final Map<String, String> environment;
  private final Map<String, List<Assignment>> byName = new LinkedHashMap<>();
  private final Map<Assignment, List<String>> known = new HashMap<>();
  private final Set<Assignment> underWay = new HashSet<>();
  private int count;

  Variables(Map<String, String> environment) {
    this.environment = environment;
  }

  int count() {
    return count;
  }

  void add(Assignment assignment) {
    count++;
    known.clear();
    if (assignment.operator() != Operator.IF_UNSET || !byName.containsKey(assignment.name())) {
      byName.computeIfAbsent(assignment.name(), _ -> new ArrayList<>()).add(assignment);
    }
  }

  /** Returns the assignments to each name, in the order of the names' first mention. */
  Collection<List<Assignment>> all() {
    return byName.values();
  }

  /** Returns the value that a name has in the end. */
  List<String> value(String name) {
    return value(name, count).orElse(List.of());
  }

  /** Returns the words of one assignment alone. */
  List<String> words(Assignment assignment) {
    List<String> words = known.get(assignment);
    if (words != null) {
      return words;
    }
    if (assignment.conditional()) {
      throw assignment.mistake(
          "a profile has no conditionals; move %s out of this one".formatted(assignment.name()));
    }
    if (underWay.size() >= DEEPEST || !underWay.add(assignment)) {
      throw assignment.mistake(
          "%s depends on itself, or on over %d variables in a row; write its value out"
              .formatted(assignment.name(), DEEPEST));
    }
    try {
      words = Words.of(assignment.text(), assignment.origin(), name -> seenFrom(assignment, name));
    } finally {
      underWay.remove(assignment);
    }
    if (KeyNames.isList(assignment.name())) {
      words = Words.unwrapped(words, assignment.origin());
    }
    known.put(assignment, words);
    return words;
  }

  private Optional<List<String>> seenFrom(Assignment user, String name) {
    if (name.equals(PROFILE_DIR)) {
      return Optional.of(List.of(user.folder().toString()));
    }
    String canonical = KeyNames.canonical(name);
    boolean itself = canonical.equals(user.name()); // as in PATH = /opt/bin:$(PATH)
    boolean soFar = itself || user.operator() == Operator.IMMEDIATE;
    return value(canonical, soFar ? user.place() : count)
        .or(() -> inherited(name))
        .or(() -> itself ? Optional.of(List.of()) : Optional.empty());
  }

  private Optional<List<String>> value(String name, int before) {
    List<Assignment> earlier =
        byName.getOrDefault(name, List.of()).stream().takeWhile(a -> a.place() < before).toList();
    if (earlier.isEmpty()) {
      return Optional.empty();
    }
    int first = earlier.size() - 1;
    while (first > 0 && earlier.get(first).operator() == Operator.APPEND) {
      first--;
    }
    var words = new ArrayList<String>();
    for (Assignment assignment : earlier.subList(first, earlier.size())) {
      boolean yields = assignment.operator() == Operator.IF_UNSET && !KeyNames.isOurs(name);
      words.addAll(inherited(name).filter(_ -> yields).orElseGet(() -> words(assignment)));
      if (words.size() > MOST_WORDS) {
        throw assignment.mistake("%s has over %d words; shorten it".formatted(name, MOST_WORDS));
      }
    }
    return Optional.of(List.copyOf(words));
  }

  /** A variable of the environment is one word, whatever it holds. */
  private Optional<List<String>> inherited(String name) {
    return Optional.ofNullable(environment.get(name))
        .map(text -> text.isEmpty() ? List.of() : List.of(text));
  }
}
