package gcl.io;

import gcl.comm.Communicator;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.internal.field.ElementIds;
import gcl.internal.netcdf.Attribute;
import gcl.internal.netcdf.Dimension;
import gcl.internal.netcdf.Format;
import gcl.internal.netcdf.Header;
import gcl.internal.netcdf.Names;
import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import gcl.io.OutputField.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Collectors;

/**
 * What an output file is to hold, and the header that follows from that.
 *
 * @param series the attributes of each number that a record has beside its fields
 */
record OutputContents(
    Communicator communicator,
    Metadata global,
    Metadata time,
    SequencedMap<String, Metadata> series,
    OutputAxes axes) {
  /** The series that has two values, the start and the end of what a record stands for. */
  static final String TIME_BOUNDS = "time_bounds";

  /** The first attribute, which tells an output from another program's file. */
  static final Attribute VERSION = Attribute.of("gcl_output_version", ValueType.INT, 1);

  /** The attributes that are added unasked, and that the files of the first release lack. */
  static final String ADDED_ATTRIBUTES = VERSION.name() + "|Conventions|" + OutputAxes.MARKS;

  private static final Metadata CONVENTIONS = Metadata.of("Conventions", "CF-1.8");
  private static final Dimension ENDS = new Dimension("bnds", 2);

  /** The first release wrote no version, and applied no attributes. Its files go on that way. */
  static boolean hasVersion(Header header) {
    return Attribute.find(header.attributes(), VERSION.name()).isPresent();
  }

  List<OutputField> fields() {
    return axes.fields();
  }

  List<OutputField> inRecords() {
    return fields().stream().filter(OutputField::isInRecords).toList();
  }

  /** Returns what is written once to a file that has this header. */
  List<StoredField> constants(Header header) {
    return fields().stream()
        .filter(each -> !each.isInRecords())
        .flatMap(each -> each.in(header).stream())
        .toList();
  }

  /** Returns what the ranks must agree on. */
  List<String> facts() {
    List<String> facts = new ArrayList<>();
    fields().forEach(field -> facts.add(field.fact()));
    axes.coordinates().forEach((axis, each) -> facts.add(axis + " with " + each));
    axes.names().forEach((usual, name) -> facts.add(usual + " named " + name));
    series.forEach((name, attributes) -> facts.add("the series " + name + " with " + attributes));
    facts.add("time with " + time);
    global.attributes.forEach(each -> facts.add(each.toString()));
    return facts;
  }

  Header layOut() {
    fields().forEach(this::requireFit);
    var records = new Dimension(axes.name("time"), 0);
    List<Variable> variables = new ArrayList<>();
    if (!inRecords().isEmpty() || !series.isEmpty()) {
      Metadata marked = time.with("axis", "T");
      variables.add(
          ofDoubles(
              records.name(),
              List.of(records),
              series.containsKey(TIME_BOUNDS) ? marked.with("bounds", TIME_BOUNDS) : marked));
    }
    series.forEach(
        (name, attributes) ->
            variables.add(
                ofDoubles(
                    name,
                    name.equals(TIME_BOUNDS) ? List.of(records, ENDS) : List.of(records),
                    attributes)));
    variables.addAll(axes.variables());
    var schema = new Schema(axes::name);
    for (OutputField field : fields()) {
      List<Dimension> dimensions =
          new ArrayList<>(field.isInRecords() ? List.of(records) : List.of());
      dimensions.addAll(axes.dimensions(field));
      variables.addAll(field.variables(dimensions, schema, auxiliaryCoordinates(field)));
    }
    axes.requireNamedIn(variables);
    List<Attribute> attributes = new ArrayList<>(List.of(VERSION));
    global.or(CONVENTIONS).attributes.stream()
        .filter(each -> !each.name().equals(VERSION.name()))
        .forEach(attributes::add);
    return inCdf2IfItFits(attributes, variables);
  }

  private void requireFit(OutputField output) {
    Schema.requireStorable(communicator, output.tile());
    if (!output
        .tile()
        .ids()
        .map(ElementIds::digest)
        .equals(fields().getFirst().tile().ids().map(ElementIds::digest))) {
      throw new IllegalArgumentException(
          "field \"%s\" is not on the same mesh as the first; give it a file of its own"
              .formatted(output.names().getFirst()));
    }
    if (!cells(output).equals(cells(fields().getFirst()))) {
      throw new IllegalArgumentException(
          "field \"%s\" is on a grid of another size than the first; give it a file of its own"
              .formatted(output.names().getFirst()));
    }
  }

  private static List<Box> cells(OutputField field) {
    return field.tile().blocks().tiles().stream().map(Decomposition::domain).toList();
  }

  /** Names the coordinate fields that have a value for each of a field's points. */
  private Metadata auxiliaryCoordinates(OutputField field) {
    String names =
        fields().stream()
            .filter(each -> each.role() == Role.COORDINATE && field.role() != Role.COORDINATE)
            .filter(each -> each.tile().tile() == field.tile().tile())
            .filter(each -> axes.dimensions(field).containsAll(axes.dimensions(each)))
            .flatMap(each -> each.names().stream())
            .collect(Collectors.joining(" "));
    return names.isEmpty() ? Metadata.NONE : Metadata.of("coordinates", names);
  }

  /** A {@link Metadata} holds all integers as 64 bits, which alone is no reason for CDF-5. */
  private static Header inCdf2IfItFits(List<Attribute> attributes, List<Variable> variables) {
    List<Variable> narrowed =
        variables.stream().map(each -> each.withAttributes(narrowed(each.attributes()))).toList();
    return Format.fitsCdf2(narrowed(attributes), narrowed)
        ? Header.layOut(Format.CDF2, narrowed(attributes), narrowed)
        : Header.layOut(Format.CDF5, attributes, variables);
  }

  private static List<Attribute> narrowed(List<Attribute> attributes) {
    return attributes.stream().map(Attribute::narrowed).toList();
  }

  private static Variable ofDoubles(String name, List<Dimension> dimensions, Metadata attributes) {
    return new Variable(
        Names.checked(name), ValueType.DOUBLE, dimensions, attributes.ofVariable(ValueType.DOUBLE));
  }
}
