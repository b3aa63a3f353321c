package gcl.programs.check;

import gcl.geometry.Axis;
import gcl.programs.check.HaloCase.FieldCase;
import gcl.programs.check.WallCase.WallKind;
import gcl.programs.check.WallCase.WallRule;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Draws random exchanges whose fields have boundaries. */
record WallCases(Random random, HaloCase plain, List<WallKind> kinds) {

  static HaloCase draw(Random random, int ranks, boolean withFunctions) {
    HaloCase plain = HaloCases.drawSmall(random, ranks);
    List<WallKind> kinds =
        Stream.of(WallKind.values())
            .filter(kind -> withFunctions || kind != WallKind.FUNCTION)
            .toList();
    var cases = new WallCases(random, plain, kinds);
    return plain.with(plain.fields().stream().map(cases::walled).toList());
  }

  private FieldCase walled(FieldCase field) {
    Map<Axis, WallCase> walls = new EnumMap<>(Axis.class);
    for (Axis axis : field.axes()) {
      if (!plain.periodic().contains(axis) && random.nextInt(8) > 0) {
        walls.put(axis, new WallCase(end(field, axis), end(field, axis)));
      }
    }
    return field.with(walls);
  }

  /** Keeps clear of the two cases that planning refuses, which docs/boundaries.md lists. */
  private List<WallRule> end(FieldCase field, Axis axis) {
    boolean narrow =
        Math.max(field.halo().minus(axis), field.halo().plus(axis)) <= plain.cells(field, axis);
    if (narrow && random.nextInt(6) == 0) {
      return List.of();
    }
    if (random.nextBoolean()) {
      return Collections.nCopies(field.components(), rule(field));
    }
    boolean anyMix = narrow && plain.window().equals(HaloCase.EVERYWHERE);
    return Stream.generate(() -> rule(field))
        .filter(rule -> anyMix || rule.kind() != WallKind.GRADIENT)
        .limit(field.components())
        .toList();
  }

  private WallRule rule(FieldCase field) {

    WallKind kind = kinds.get(random.nextInt(kinds.size()));
    double value = random.nextInt(-9, 10) * (field.type().isFloating() ? 0.1 : 1);
    if (field.type().isUnsigned() && kind != WallKind.GRADIENT) {
      value = (double) field.type().wrap((long) value);
    }
    return new WallRule(kind, random.nextInt(3) == 0 ? 0 : value);
  }
}
