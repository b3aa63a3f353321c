package gcl.io;

import gcl.comm.Codec;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.GridField;
import gcl.group.Agreement;
import gcl.io.cdf.Dimension;
import gcl.io.cdf.ValueType;
import gcl.transport.Turn;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.OptionalDouble;

/**
 * A variable of a {@link NetcdfReader}, and how to read it. It is immutable: {@link #at}, {@link
 * #along} and {@link #missingAs} return a copy.
 *
 * <p>Values are read as {@code stored * scale_factor + add_offset}. Those equal to {@code
 * _FillValue} or {@code missing_value}, and those never written, are missing, and become NaN. A
 * value that the field's type cannot hold is an error; only {@code double} and {@code float} round.
 */
public final class NetcdfVariable {
  private static final int MOST_VALUES = 1 << 24;

  private final JointFile file;
  private final Selection selection;
  private final OptionalDouble missing;

  NetcdfVariable(JointFile file, Selection selection) {
    this(file, selection, OptionalDouble.empty());
  }

  private NetcdfVariable(JointFile file, Selection selection, OptionalDouble missing) {
    this.file = file;
    this.selection = selection;
    this.missing = missing;
  }

  /** Returns the names of the dimensions, slowest first as ncdump prints them. */
  public List<String> dimensions() {
    return selection.variable().dimensions().stream().map(Dimension::name).toList();
  }

  /** Returns the length of a dimension. */
  public long length(String dimension) {
    return selection.header().length(selection.dimension(dimension));
  }

  /** Returns the variable's attributes. */
  public Metadata metadata() {
    return new Metadata(selection.variable().attributes());
  }

  /** Takes one index of a dimension, from 0, such as one time or one level. */
  public NetcdfVariable at(String dimension, long index) {
    return new NetcdfVariable(file, selection.at(dimension, index), missing);
  }

  /**
   * Says which dimension runs along an axis. Without this, dimensions go by their coordinate's
   * attribute {@code axis} or by names such as {@code x}, {@code lat} and {@code level}, and
   * failing that the last is x.
   */
  public NetcdfVariable along(Axis axis, String dimension) {
    return new NetcdfVariable(file, selection.along(axis, dimension), missing);
  }

  /** Puts this value where the file has none. An integer field with such gaps needs it. */
  public NetcdfVariable missingAs(double value) {
    return new NetcdfVariable(file, selection, OptionalDouble.of(value));
  }

  /**
   * Fills the owned cells of a field, which has the variable's size. One more dimension holds the
   * components, if the field has several. Collective.
   */
  public void readInto(GridField field) {
    try (Turn _ = file.enter()) {
      Agreement.require(file.comm, List.of(fact(), Schema.fact(field.name(), field)));
      try (var reader = new FieldReader(file)) {
        file.verdict.onAll(
            () -> {
              file.requireOpen();
              Schema.requireStorable(file.comm, field);
              FieldReader.requireFillable(field);
              var decoding =
                  new Decoding(selection.variable(), ValueType.of(field.type()), missing);
              reader.read(field, selection.placements(field), decoding, (_, _) -> {});
            });
      }
    }
  }

  /**
   * Returns a single value or one dimension of values on every rank, such as the times or the
   * latitudes. Collective.
   */
  public double[] values() {
    try (Turn _ = file.enter()) {
      Agreement.require(file.comm, List.of(fact()));
      return file.verdict.fromFirst(this::readLine, new double[0], Codec.DOUBLES);
    }
  }

  /** Returns a text such as {@code short sst(time, lat=180, lon=360)}. */
  @Override
  public String toString() {
    return selection.variable().toString();
  }

  private double[] readLine() throws IOException {
    file.requireOpen();
    var decoding = new Decoding(selection.variable(), ValueType.DOUBLE, missing);
    Selection.Line line = selection.line();
    if (line.length() > MOST_VALUES) {
      throw new IllegalArgumentException(
          "%s has more than %d values; read it into a field".formatted(this, MOST_VALUES));
    }
    double[] values = new double[(int) line.length()];
    ValueType stored = decoding.stored();
    var tiles = new Tiles(Box.of(values.length, 1, 1), line.placement());
    try (var reader = new FieldReader(file)) {
      for (long n = 0; n < tiles.count(); n++) {
        Box tile = tiles.get(n);
        MemorySegment buffer = reader.read(tile, line.placement(), (_, _) -> {});
        for (int i = tile.x0(); i < tile.x1(); i++) {
          long value = stored.get(buffer, (long) (i - tile.x0()) * stored.bytes());
          values[i] = Double.longBitsToDouble(decoding.decode(value));
        }
      }
    }
    return values;
  }

  private String fact() {
    return selection + (missing.isPresent() ? ", missing as " + missing.getAsDouble() : "");
  }
}
