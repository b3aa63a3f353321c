package gcl.stencil.random;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Writes the source of one random lambda, and of the methods that it calls. */
final class BodyWriter {
  private final Dice dice;
  private final Set<Feature> features;
  private final Cover cover;
  private final AccessWriter accesses;
  private final ExpressionWriter expressions;
  private final StringBuilder source = new StringBuilder();
  private int indent = 1;
  private int names;

  /**
   * What a statement may do where it stands.
   *
   * @param result the type that a {@code return} gives, or none
   * @param nesting how many more blocks may open inside this one
   */
  private record Place(
      Scope scope, Optional<Type> result, boolean mayWrite, boolean inLoop, int nesting) {
    Place inner(boolean loop) {
      return new Place(scope.inner(), result, mayWrite, inLoop || loop, nesting - 1);
    }
  }

  BodyWriter(Dice dice, GridShape grid, Set<Feature> features, Cover cover, AccessWriter accesses) {
    this.dice = dice;
    this.features = features;
    this.cover = cover;
    this.accesses = accesses;
    expressions = new ExpressionWriter(dice, grid, features, accesses);
  }

  /** Returns members of a class, among them a method of this name that returns the lambda. */
  String members(String name, int statements, boolean tame) {
    for (int n = 0; n < 2 && uses(Feature.METHODS, 70); n++) {
      method(name + "Part" + n);
    }
    boolean reduces = cover.outputs().isEmpty();
    open("Stencil.%s %s() {", reduces ? "Expression" : "Body", name);
    open("return (i, j, k) -> {");
    // Tests of this value cannot be decided in advance, which keeps the anchor in live code.
    line("double own = %s;", accesses.ownCell(cover.anchor()));
    Scope scope = Scope.empty(true);
    if (uses(Feature.NUMBERS, 30)) {
      scope.counters().add(new Scope.Counter("shift", -1, 1));
    }
    if (reduces) {
      line("if (own > 1.75) return own;");
    }
    Place place =
        new Place(scope, reduces ? Optional.of(Type.DOUBLE) : Optional.empty(), !reduces, false, 2);
    for (int n = 0; n < statements; n++) {
      statement(place);
    }
    for (FieldShape output : cover.outputs().reversed()) {
      String guard = uses(Feature.BRANCHES, 15) ? "if (own < 1) " : "";
      line("%s%s", guard, accesses.write(output, result(Type.of(output.type()), scope, tame)));
    }
    if (reduces) {
      line("return %s;", result(Type.DOUBLE, scope, tame));
    }
    close("};");
    close("}");
    return source.toString();
  }

  /** Returns a sum that depends on a neighbour and on most of what the statements have done. */
  private String result(Type type, Scope scope, boolean tame) {
    List<String> terms = new ArrayList<>(List.of(expressions.value(type, scope, 2)));
    if (scope.hasCell()) {
      terms.add(expressions.read(type, scope));
    }
    dice.some(scope.variables(), 70).forEach(variable -> terms.add(type.cast(variable.name())));
    String sum = "(" + String.join(" + ", terms) + ")";
    return tame && !type.isWhole()
        ? "tame(%s, %s)".formatted(sum, expressions.read(type, scope))
        : sum;
  }

  private void method(String name) {
    Type type = expressions.anyType();
    boolean instance = dice.percent(60);
    Scope scope = Scope.empty(instance);
    scope.variables().add(new Scope.Variable("x", type));
    scope.variables().add(new Scope.Variable("y", type));
    open(
        instance
            ? "%s %s(int i, int j, int k, %1$s x, %1$s y) {"
            : "static %s %s(%1$s x, %1$s y) {",
        type,
        name);
    Place place =
        new Place(scope, Optional.of(type), instance && !cover.outputs().isEmpty(), false, 1);
    for (int n = dice.between(0, 2); n > 0; n--) {
      statement(place);
    }
    line("return %s;", result(type, scope, false));
    close("}");
    expressions.offer(
        new ExpressionWriter.Method(
            name + (instance ? "(i, j, k, $, $)" : "($, $)"), type, instance));
  }

  private void statement(Place place) {
    Scope scope = place.scope();
    if (scope.variables().isEmpty()) {
      declare(scope);
    } else if (place.nesting() > 0 && uses(Feature.BRANCHES, 25)) {
      branch(place);
    } else if (place.nesting() > 0 && uses(Feature.LOOPS, 20)) {
      loop(place);
    } else if (uses(Feature.BRANCHES, place.inLoop() ? 30 : 8)) {
      jump(place);
    } else if (uses(Feature.OBJECTS, 25)) {
      object(scope);
    } else if (place.mayWrite() && dice.percent(20)) {
      FieldShape output = dice.among(cover.outputs());
      line("%s", accesses.write(output, value(Type.of(output.type()), scope)));
    } else if (dice.percent(place.nesting() == 2 ? 25 : 80)) {
      assign(scope);
    } else {
      declare(scope);
    }
  }

  private void declare(Scope scope) {
    Type type = expressions.anyType();
    declare(scope, type, value(type, scope));
  }

  private String declare(Scope scope, Type type, String value) {
    String name = name("v");
    line("%s %s = %s;", type, name, value);
    scope.variables().add(new Scope.Variable(name, type));
    return name;
  }

  private void assign(Scope scope) {
    if (!scope.arrays().isEmpty() && dice.percent(40)) {
      line("%s %s %s;", scope.element(dice), dice.word("= | +="), value(Type.DOUBLE, scope));
      return;
    }
    Scope.Variable variable = dice.among(scope.variables());
    if (dice.percent(12)) {
      line("%s%s;", variable.name(), dice.word("++ | --"));
    } else if (variable.type().isWhole() && uses(Feature.BRANCHES, 25)) {
      // A division that throws if it is done where the test fails.
      String divisor = declare(scope, Type.INT, "(" + value(Type.INT, scope) + " & 3)");
      line("if (%s != 0) %s %s %1$s;", divisor, variable.name(), dice.word("/= | %="));
    } else {
      line(
          "%s %s %s;",
          variable.name(), dice.word("= | += | += | -= | *="), value(variable.type(), scope));
    }
  }

  private void branch(Place place) {
    if (dice.percent(20)) {
      boolean sparse = dice.percent(50);
      open("switch (%s %% 4) {", value(Type.INT, place.scope()));
      for (String label :
          List.of("case 0", sparse ? "case -3, 1000" : "case 1", "case 2", "default")) {
        open("%s: {", label);
        block(place.inner(false), 1);
        close(dice.percent(75) ? "} break;" : "}");
      }
      close("}");
      return;
    }
    open("if (%s) {", expressions.condition(place.scope(), 2));
    block(place.inner(false), 2);
    if (dice.percent(50)) {
      indent--;
      open("} else {");
      block(place.inner(false), 2);
    }
    close("}");
  }

  private void loop(Place place) {
    String name = name("m");
    int least = dice.between(-1, 0);
    int most = dice.between(1, 2);
    if (dice.percent(70)) {
      open("for (int %s = %d; %1$s <= %d; %1$s++) {", name, least, most);
    } else if (dice.percent(50)) {
      open("for (int %s = %d; %1$s >= %d; %1$s--) {", name, most, least);
    } else {
      open("for (int %s : new int[] {%d, %d, 0}) {", name, most, least);
    }
    Place inner = place.inner(true);
    inner.scope().counters().add(new Scope.Counter(name, least, most));
    block(inner, 3);
    close("}");
  }

  private void jump(Place place) {
    String condition = expressions.condition(place.scope(), 1);
    if (place.inLoop() && dice.percent(80)) {
      line("if (%s) %s;", condition, dice.word("break | continue"));
    } else if (place.result().isPresent()) {
      line("if (%s) return %s;", condition, value(place.result().get(), place.scope()));
    } else {
      line("if (own > 0.5 && %s) return;", condition);
    }
  }

  private void object(Scope scope) {
    String name = name("o");
    switch (dice.between(0, 2)) {
      case 0 -> {
        line(
            "double[] %s = %s;",
            name,
            dice.percent(30)
                ? "new double[" + Scope.ARRAY_LENGTH + "]"
                : Stream.generate(() -> expressions.value(Type.DOUBLE, scope, 1))
                    .limit(Scope.ARRAY_LENGTH)
                    .collect(joining(", ", "{", "}")));
        scope.arrays().add(name);
      }
      case 1 -> {
        line("Pair %s = %s;", name, pair(scope));
        line("%s%s = %2$s.plus(%s);", maybeIf(scope), name, pair(scope));
        declare(scope, Type.DOUBLE, "(%s.cross() + %1$s.b())".formatted(name));
      }
      default -> {
        line("Tally %s = new Tally();", name);
        line("%s%s.add(%s);", maybeIf(scope), name, value(Type.DOUBLE, scope));
        line("%s%s.add(%s);", maybeIf(scope), name, value(Type.DOUBLE, scope));
        declare(scope, Type.DOUBLE, name + ".mean()");
      }
    }
  }

  private String pair(Scope scope) {
    return "new Pair(%s, %s)"
        .formatted(
            expressions.value(Type.DOUBLE, scope, 1), expressions.value(Type.FLOAT, scope, 1));
  }

  private String maybeIf(Scope scope) {
    return uses(Feature.BRANCHES, 60) ? "if (" + expressions.condition(scope, 1) + ") " : "";
  }

  private void block(Place place, int mostStatements) {
    for (int n = dice.between(1, mostStatements); n > 0; n--) {
      statement(place);
    }
  }

  private String value(Type type, Scope scope) {
    return expressions.value(type, scope, dice.oneOf(1, 2, 2, 3));
  }

  private String name(String prefix) {
    return prefix + names++;
  }

  @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not on the class path
  private void line(String format, Object... arguments) {
    source.append("  ".repeat(indent)).append(format.formatted(arguments)).append('\n');
  }

  private void open(String format, Object... arguments) {
    line(format, arguments);
    indent++;
  }

  private void close(String text) {
    indent--;
    line("%s", text);
  }

  private boolean uses(Feature feature, int chance) {
    return features.contains(feature) && dice.percent(chance);
  }
}
