package gcl.io;

import gcl.comm.Codec;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Edges;
import gcl.grid.GridField;
import gcl.internal.netcdf.Chunks;
import gcl.internal.netcdf.Chunks.Contiguous;
import gcl.internal.netcdf.Dimension;
import gcl.internal.netcdf.NetcdfFile;
import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import gcl.internal.plan.Components;
import gcl.io.ValueDecoder.Choices;
import gcl.io.ValueDecoder.Invalid;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.Function;

/** Reads the numbers of a {@link NetcdfVariable}. Its methods are collective. */
record SliceReader(
    CollectiveFile file,
    NetcdfFile contents,
    VariableSlice slice,
    Choices choices,
    boolean withGhosts) {
  private static final int MOST_VALUES = 1 << 24;

  SliceReader with(VariableSlice other) {
    return new SliceReader(file, contents, other, choices, withGhosts);
  }

  SliceReader with(Choices others) {
    return new SliceReader(file, contents, slice, others, withGhosts);
  }

  SliceReader andGhosts() {
    return new SliceReader(file, contents, slice, choices, /* withGhosts= */ true);
  }

  /** Reads a coordinate variable, whose valid range is often that of another grid. */
  Coordinates coordinates(Variable coordinate) {
    var whole =
        new SliceReader(
            file,
            contents,
            VariableSlice.of(slice.header(), slice.cfAxes(), coordinate),
            new Choices(OptionalDouble.empty(), Invalid.KEPT),
            /* withGhosts= */ false);
    return new Coordinates(coordinate, whole.values());
  }

  /** Fills some components of a field, or throws over what does not fit and changes nothing. */
  void fill(GridField field, Components components) {
    CollectiveErrors errors = file.errors;
    errors.onAll(
        () -> {
          file.requireOpen();
          FieldFiller.requireFillable(file.comm, field);
        });
    ValueDecoder decoder = errors.fromEach(() -> decoder(ValueType.of(field.type())));
    VariableSlice wrapping = withPeriods();
    Function<Box, List<Hyperslab>> hyperslabsOf =
        box -> wrapping.hyperslabs(field, box, components.count(field.layout()));
    Box cells = withGhosts ? withReadableGhosts(field) : field.owned();
    List<Hyperslab> own = errors.fromEach(() -> hyperslabsOf.apply(cells));
    var filler = new FieldFiller(field, components.first(), decoder);
    try (Chunks chunks = errors.fromEach(() -> contents.chunks(slice.variable()))) {
      Optional<Contiguous> contiguous = chunks.contiguous();
      if (contiguous.isEmpty()) {
        filler.fill(consumer -> errors.onAll(() -> LocalReader.read(own, chunks, consumer)));
        return;
      }
      Function<Box, List<StridedSource>> partsOf =
          box -> hyperslabsOf.apply(box).stream().flatMap(each -> each.parts(chunks)).toList();
      try (var reader = new AggregatedReader(file)) {
        filler.fill(
            consumer -> reader.read(contiguous.get(), cells, partsOf, ByteObserver.NONE, consumer));
      }
    }
  }

  /** Returns a single value, or one dimension of values. */
  double[] values() {
    VariableSlice wrapping = withPeriods();
    return file.errors.fromFirst(() -> values(wrapping), new double[0], Codec.DOUBLES);
  }

  /** Returns what the ranks must agree on. */
  @Override
  public String toString() {
    return slice + (withGhosts ? " with ghosts" : "") + ", with " + choices;
  }

  private double[] values(VariableSlice line) throws IOException {
    file.requireOpen();
    ValueDecoder decoder = decoder(ValueType.DOUBLE);
    if (line.lineLength() > MOST_VALUES) {
      throw new IllegalArgumentException(
          "%s has more than %d values; read it into a field"
              .formatted(line.variable(), MOST_VALUES));
    }
    double[] values = new double[(int) line.lineLength()];
    ValueType type = decoder.stored();
    try (Chunks chunks = contents.chunks(line.variable())) {
      LocalReader.read(
          line.line(OptionalInt.empty(), 1),
          chunks,
          (part, piece, stored) -> {
            for (int i = piece.x0(); i < piece.x1(); i++) {
              long value = type.get(stored, (long) (i - piece.x0()) * type.bytes());
              values[part.indexInRow(i)] = Double.longBitsToDouble(decoder.decode(value));
            }
          });
    }
    return values;
  }

  /** Leaves those beyond a fold, a pole or a shifted edge to an exchange. */
  private static Box withReadableGhosts(GridField field) {
    Edges edges = field.decomposition().edges();
    Box cells = field.allocated();
    for (Axis axis : field.layout().axes()) {
      if (!edges.wrapsPlainly(axis)) {
        cells =
            cells.intersect(
                cells.with(
                    axis,
                    edges.joinsBelow(axis) ? 0 : cells.begin(axis),
                    edges.joinsAbove(axis) ? field.domain().end(axis) : cells.end(axis)));
      }
    }
    return cells;
  }

  /** Finds which dimensions go round the globe, of those whose ends may be passed. */
  private VariableSlice withPeriods() {
    VariableSlice found = slice;
    for (Dimension dimension : slice.variable().dimensions()) {
      IndexRange window = slice.window(dimension.name());
      if (withGhosts || window.begin() < 0 || window.end() > slice.header().length(dimension)) {
        Optional<Variable> longitudes =
            slice.cfAxes().coordinate(slice.variable(), dimension).filter(CfAxes::isLongitude);
        if (longitudes.isPresent()) {
          Coordinates points = coordinates(longitudes.get());
          found =
              found.with(dimension.name(), window.withPeriod(file.errors.fromEach(points::period)));
        }
      }
    }
    return found;
  }

  private ValueDecoder decoder(ValueType wanted) {
    // The default fill is an ordinary number in an integer field that comes back from our own file.
    boolean defaultFillIsMissing =
        !slice.cfAxes().isOwnFile() || wanted.isFloating() || choices.missing().isPresent();
    return new ValueDecoder(slice.variable(), wanted, choices, defaultFillIsMissing);
  }
}
