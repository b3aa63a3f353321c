package gcl.stencil.random;

import static java.util.stream.Collectors.joining;

import gcl.stencil.ForcedPaths;
import gcl.stencil.internal.cpu.Thresholds;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** One random case: a grid, its fields, and the source of the bodies that run on them. */
public final class Scenario {
  /** How the bodies are run. */
  public enum Kind {
    RUN,
    BOX,
    REDUCTION,
    SEQUENCE
  }

  /** A body with the swaps that follow it in a sequence. Each swaps a field with its partner. */
  record Step(Cover cover, Set<FieldShape> reads, List<FieldShape> swaps) {}

  /** With any of these, a rank may not be able to compute its neighbours' cells. */
  private static final Set<Feature> KNOW_THEIR_PLACE =
      Set.of(Feature.INDICES, Feature.GUARDS, Feature.TABLES, Feature.SWEEPS, Feature.WITHIN);

  final long seed;
  final Kind kind;
  final GridShape grid;
  final List<FieldShape> fields = new ArrayList<>();
  final List<Step> steps = new ArrayList<>();
  final Thresholds thresholds;
  private final Dice dice;
  private final Set<Feature> features;
  private final List<FieldShape> swappable = new ArrayList<>();
  private final StringBuilder members = new StringBuilder();

  /** Makes up a case, which depends on nothing but the arguments. */
  public Scenario(Kind kind, long seed) {
    this(kind, seed, Set.of());
  }

  Scenario(Kind kind, long seed, Set<Feature> excluded) {
    this.kind = kind;
    this.seed = seed;
    dice = new Dice(seed * Kind.values().length + List.of(Kind.values()).indexOf(kind));
    boolean sequence = kind == Kind.SEQUENCE;
    boolean deep = sequence && dice.percent(40);
    features =
        new TreeSet<>(
            dice.some(
                List.of(Feature.values()),
                sequence ? dice.oneOf(15, 35, 60) : dice.oneOf(30, 55, 55, 85)));
    features.removeAll(excluded);
    if (!sequence) {
      features.remove(Feature.POINTS_ON_WALLS);
    }
    if (deep && dice.percent(75)) {
      features.removeAll(KNOW_THEIR_PLACE);
    }
    grid = GridShape.random(dice, ranks(), deep ? 95 : 45, sequence && !deep && dice.percent(50));
    chooseFields(deep ? dice.between(2, 4) : dice.oneOf(0, 0, 1));
    for (int n = sequence ? dice.oneOf(1, 1, 2, 2, 3, 4) : 1; n > 0; n--) {
      addStep(sequence ? dice.oneOf(1, 1, 1, 2, 3) : 3);
    }
    thresholds =
        new Thresholds(
            OptionalInt.of(
                sequence
                    ? dice.oneOf(0, 0, 0, 128, 256, 512)
                    : dice.oneOf(0, 128, 128, 256, 256, 512, 512)),
            false,
            OptionalInt.of(dice.oneOf(1, 1, 2, 3)),
            1,
            dice.percent(deep ? 25 : 75) ? 0 : ForcedPaths.HUGE,
            dice.oneOf(1, 1 << 10, 1 << 12, 1 << 14, 1 << 16, 1 << 20),
            deep || dice.percent(30) ? ForcedPaths.HUGE : 0,
            dice.percent(70) ? 0 : ForcedPaths.HUGE);
  }

  /** Returns the number of ranks, from 1 to 5. */
  public int ranks() {
    return 1 + Math.floorMod(seed, 5);
  }

  /** Returns the number of cells along the axis that most fields have fastest. */
  public int rowLength() {
    return grid.size(grid.order().getFirst());
  }

  /** Returns the number of lambdas. */
  public int bodies() {
    return steps.size();
  }

  private void chooseFields(int leastHalo) {
    FieldChooser chooser = new FieldChooser(dice, grid, features);
    int count = kind == Kind.SEQUENCE ? dice.between(1, 3) : dice.between(2, 5);
    for (int n = 0; n < count; n++) {
      FieldShape field = chooser.field("f" + n, leastHalo, n > 0);
      fields.add(field);
      if (kind == Kind.SEQUENCE && (n == 0 || dice.percent(40))) {
        fields.add(chooser.partner(field));
        swappable.add(field);
      }
    }
  }

  private void addStep(int reach) {
    CoverChooser chooser = new CoverChooser(dice, grid, fields, features);
    Cover cover =
        switch (kind) {
          case RUN, SEQUENCE -> chooser.stencil(dice.among(fields));
          case BOX -> chooser.box();
          case REDUCTION -> chooser.reduction();
        };
    AccessWriter accesses = new AccessWriter(dice, grid, fields, features, cover, reach);
    int statements = kind == Kind.SEQUENCE ? dice.between(0, 3) : dice.oneOf(1, 2, 3, 4, 5, 6, 12);
    members.append(
        new BodyWriter(dice, grid, features, cover, accesses)
            .members(
                "body" + steps.size(),
                statements,
                dice.percent(kind == Kind.RUN || kind == Kind.BOX ? 20 : 80)));
    steps.add(new Step(cover, accesses.fieldsRead(), dice.some(swappable, 60)));
  }

  String className() {
    return kind + "_" + seed;
  }

  /** Returns a subclass of {@link Program}, whose constructor takes the list of fields. */
  String source() {
    StringBuilder declarations = new StringBuilder();
    StringBuilder assignments = new StringBuilder();
    for (FieldShape field : fields) {
      declarations.append("  final %s %s;\n".formatted(field.className(), field.name()));
      assignments.append(
          "    %s = (%s) fields.get(%d);\n"
              .formatted(field.name(), field.className(), fields.indexOf(field)));
    }
    return """
        import gcl.grid.*;
        import gcl.stencil.Stencil;
        import java.util.List;
        public final class %1$s extends gcl.stencil.random.Program {
        %2$s  public %1$s(List<GridField> fields) {
        %3$s  }
          protected List<Object> bodies() { return List.of(%4$s); }
        %5$s}
        """
        .formatted(
            className(),
            declarations,
            assignments,
            IntStream.range(0, steps.size())
                .mapToObj(n -> "body" + n + "()")
                .collect(joining(", ")),
            members);
  }

  /** Returns all that is needed to understand a failure. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("\n");
    text.add(kind + " with seed " + seed + " on " + ranks() + " ranks").add(grid.toString());
    fields.forEach(field -> text.add(field.toString()));
    steps.forEach(
        step ->
            text.add(
                step.cover()
                    + ", then swaps "
                    + step.swaps().stream().map(FieldShape::name).toList()));
    return text.add(source()).toString();
  }
}
