package gcl.internal.netcdf;

import static java.util.Comparator.comparing;

import gcl.internal.os.Bytes;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a file holds, and where. After the header come the fixed variables, then the records, each
 * with one slice of every record variable. It is immutable.
 *
 * <p>A NetCDF-4 file keeps its values elsewhere, in {@link Chunks}. A variable in one of its groups
 * has a path as its name, such as {@code ocean/depth}.
 */
public final class Header {
  /** The largest header that is read or written. */
  public static final int MOST_BYTES = 16 << 20;

  /** Where a file keeps {@link #records}, as {@link Format#encodeSize} gives it. */
  public static final int RECORDS_AT = 4;

  /** The most dimensions, attributes and variables, taken together. */
  static final int MOST_ENTRIES = 100_000;

  static final int DIMENSIONS_TAG = 10;
  static final int VARIABLES_TAG = 11;
  static final int ATTRIBUTES_TAG = 12;

  private static final int MOST_NAMES_SHOWN = 20;

  private final Format format;
  private final long records;
  private final List<Dimension> dimensions;
  private final List<Attribute> attributes;
  private final List<Variable> variables;
  private final Map<String, Variable> byName = new HashMap<>();
  private final long recordBytes;

  /** Describes a file whose variables have been placed. */
  public Header(
      Format format,
      long records,
      List<Dimension> dimensions,
      List<Attribute> attributes,
      List<Variable> variables) {
    this.format = format;
    this.records = records;
    this.dimensions = dimensions;
    this.attributes = attributes;
    this.variables = variables;
    variables.forEach(each -> byName.putIfAbsent(each.name(), each));
    List<Variable> sliced = variables.stream().filter(Variable::isRecord).toList();
    this.recordBytes =
        sliced.size() == 1
            ? sliced.getFirst().bytes()
            : sliced.stream().mapToLong(Variable::paddedBytes).reduce(0, Math::addExact);
  }

  /** Returns the header of a file with no gaps and no records yet, fixed variables first. */
  public static Header layOut(Format format, List<Attribute> attributes, List<Variable> variables) {

    List<Variable> ordered = variables.stream().sorted(comparing(Variable::isRecord)).toList();
    List<Dimension> dimensions =
        variables.stream().flatMap(each -> each.dimensions().stream()).distinct().toList();
    requireDistinct("dimensions", dimensions.stream().map(Dimension::name).toList());
    requireDistinct("variables", variables.stream().map(Variable::name).toList());
    long at = new Header(format, 0, dimensions, attributes, ordered).checkedBytes();
    List<Variable> placed = new ArrayList<>();
    for (Variable each : ordered) {
      placed.add(new Variable(each.name(), each.type(), each.dimensions(), each.attributes(), at));
      at = Math.addExact(at, each.paddedBytes());
    }
    return new Header(format, 0, dimensions, attributes, List.copyOf(placed));
  }

  public Format format() {
    return format;
  }

  /** Returns the number of whole records. */
  public long records() {
    return records;
  }

  public List<Dimension> dimensions() {
    return dimensions;
  }

  public List<Attribute> attributes() {
    return attributes;
  }

  public List<Variable> variables() {
    return variables;
  }

  /** Returns the header as a classic file begins with it. */
  public byte[] encode() {
    return HeaderWriter.encode(this);
  }

  public Optional<Variable> variable(String name) {
    String path = name.startsWith("/") ? name.substring(1) : name;
    return Optional.ofNullable(byName.getOrDefault(name, byName.get(Names.normal(path))));
  }

  /**
   * Returns the variable that another one means by a name, as CF looks for it: in that one's group,
   * and then in each group above.
   */
  public Optional<Variable> variableNear(Variable other, String name) {
    String group = name.startsWith("/") ? "" : Names.group(other.name());
    while (!group.isEmpty() && variable(Names.path(group, name)).isEmpty()) {
      group = Names.group(group);
    }
    return variable(Names.path(group, name));
  }

  /** Returns a variable, or throws with the names that there are. */
  public Variable require(String name) {
    return variable(name).orElseThrow(() -> lacking(name));
  }

  /** Returns the length of a dimension, which for the record dimension is the records so far. */
  public long length(Dimension dimension) {
    return dimension.isRecord() ? records : dimension.length();
  }

  /** Returns the distance from one record to the next. A lone record variable is not padded. */
  public long recordBytes() {
    return recordBytes;
  }

  /** Returns where the first record begins, or the largest long if there can be none. */
  public long recordsBegin() {
    return variables.stream()
        .filter(Variable::isRecord)
        .mapToLong(Variable::begin)
        .reduce(Long.MAX_VALUE, Math::min);
  }

  /** Returns the bytes that follow a variable's values, which the format wants to be fills. */
  public static MemorySegment padding(Variable variable) {
    ValueType type = variable.type();
    long fill = variable.fill();
    var padding = MemorySegment.ofArray(new byte[(int) (-variable.bytes() & 3)]);
    for (long at = 0; at < padding.byteSize(); at += type.bytes()) {
      type.set(padding, at, fill);
    }
    return padding;
  }

  static long padded(long bytes) {
    return Math.addExact(bytes, 3) & ~3L;
  }

  private static void requireDistinct(String things, List<String> names) {
    var seen = new HashSet<String>();
    for (String name : names) {
      if (!seen.add(name)) {
        throw new IllegalArgumentException(
            "two %s would be called \"%s\"; give one another name in the file"
                .formatted(things, name));
      }
    }
  }

  private IllegalArgumentException lacking(String name) {
    return new IllegalArgumentException(
        "it has no \"%s\"; choose among %s%s"
            .formatted(
                name,
                variables.stream().limit(MOST_NAMES_SHOWN).map(Variable::name).toList(),
                variables.size() > MOST_NAMES_SHOWN ? " and others" : ""));
  }

  private int checkedBytes() {
    int bytes = encode().length;
    long entries =
        variables.stream().mapToLong(each -> 1L + each.attributes().size()).sum()
            + dimensions.size()
            + attributes.size();
    if (bytes > MOST_BYTES || entries > MOST_ENTRIES) {
      throw new IllegalArgumentException(
          "its header would have %s and %d entries, but may have %s and %d; keep large data in fields"
              .formatted(Bytes.format(bytes), entries, Bytes.format(MOST_BYTES), MOST_ENTRIES));
    }
    return bytes;
  }
}
