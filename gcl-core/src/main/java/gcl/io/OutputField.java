package gcl.io;

import gcl.geometry.Axis;
import gcl.grid.DistributedField;
import gcl.internal.netcdf.Attribute;
import gcl.internal.netcdf.Dimension;
import gcl.internal.netcdf.Header;
import gcl.internal.netcdf.Names;
import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import gcl.internal.plan.Components;
import gcl.internal.tile.FieldTile;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A field of an output file, or one of its tiles, and the variables that it becomes.
 *
 * @param names one for the whole field, or one for each of its components
 * @param attributes as the user has given them
 * @param stored the type in the file
 * @param packing what {@link #packed} has chosen
 * @param levels the user's own vertical dimension, if the field lies on one
 */
record OutputField(
    List<String> names,
    FieldTile tile,
    Metadata attributes,
    Role role,
    ScalarType stored,
    Optional<Packing> packing,
    Optional<OutputAxes.Levels> levels) {
  /** The packed values lie within this of 0, which leaves NetCDF's default fill for the gaps. */
  private static final int MOST_PACKED = Short.MAX_VALUE - 1;

  enum Role {
    /** It is in each record. */
    RECORD,
    CONSTANT,
    /** It is a constant that says where the points of other fields lie. */
    COORDINATE
  }

  /** CDF-2 has no unsigned types, so such values get the next wider one, which all tools know. */
  static List<OutputField> of(
      List<String> names, DistributedField field, Metadata attributes, Role role) {
    ScalarType stored =
        switch (field.type()) {
          case UNSIGNED_BYTE -> ScalarType.SHORT;
          case UNSIGNED_SHORT -> ScalarType.INT;
          default -> field.type();
        };
    return FieldTile.allOf(field).stream()
        .map(
            tile ->
                new OutputField(
                    names.stream().map(tile::name).toList(),
                    tile,
                    attributes,
                    role,
                    stored,
                    Optional.empty(),
                    Optional.empty()))
        .toList();
  }

  DistributedField field() {
    return tile.field();
  }

  /** Returns a layout that tells the field's axes, points and components. */
  Layout layout() {
    return tile.anyPart().layout();
  }

  boolean isInRecords() {
    return role == Role.RECORD;
  }

  OutputField storedAs(ScalarType type) {
    return new OutputField(names, tile, attributes, role, type, Optional.empty(), levels);
  }

  OutputField on(OutputAxes.Levels ownLevels) {
    if (!layout().axes().contains(Axis.Z)) {
      throw new IllegalArgumentException(
          "field \"%s\" lacks the axis z; leave it out of levels()".formatted(field().name()));
    }
    return new OutputField(names, tile, attributes, role, stored, packing, Optional.of(ownLevels));
  }

  /** Packs a range of values into shorts. */
  OutputField packed(double least, double most) {
    if (!field().type().isFloating() || !(least < most)) {
      throw new IllegalArgumentException(
          "field \"%s\" of %ss cannot be packed from %s to %s; pack doubles or floats, and give the lower end first"
              .formatted(field().name(), field().type(), least, most));
    }
    var steps = new Packing((most - least) / (2 * MOST_PACKED), least / 2 + most / 2);
    return new OutputField(
        names, tile, attributes, role, ScalarType.SHORT, Optional.of(steps), levels);
  }

  /** Returns what the ranks must agree on. */
  String fact() {
    return "%s as the %s %s of %ss with %s%s%s"
        .formatted(
            Schema.fact(field().name(), tile),
            role.name().toLowerCase(Locale.ROOT),
            names,
            stored,
            attributes,
            packing.map(steps -> " and " + steps.attributes()).orElse(""),
            levels.map(own -> " on " + own.name() + " with " + own.coordinate()).orElse(""));
  }

  /** Returns its variables, given the dimensions of its records and points. */
  List<Variable> variables(List<Dimension> ofPoints, Schema schema, Metadata defaults) {
    List<Dimension> dimensions = new ArrayList<>(ofPoints);
    if (names.size() == 1) {
      Schema.components(tile.anyPart()).map(schema::distinct).ifPresent(dimensions::add);
    }
    ValueType type = ValueType.of(stored);
    Metadata all = packing.map(this::packedAttributes).orElse(attributes).or(defaults);
    // NaN needs a marker among integers. Bytes have no value to spare, unless the user says so.
    if (field().type().isFloating()
        && !type.isFloating()
        && type.bytes() > 1
        && ValueEncoder.MARKERS.stream().noneMatch(all::contains)) {
      all = all.with("_FillValue", type.defaultFill());
    }
    List<Attribute> typed = all.ofVariable(type);
    return names.stream()
        .map(name -> new Variable(Names.checked(name), type, List.copyOf(dimensions), typed))
        .toList();
  }

  /** Returns what is written to those variables of a file. */
  List<StoredField> in(Header header) {
    List<StoredField> parts = new ArrayList<>();
    for (int n = 0; n < names.size(); n++) {
      Variable variable = header.require(names.get(n));
      parts.add(
          new StoredField(
              tile,
              names.size() == 1 ? Components.ALL : Components.only(n),
              variable,
              OutputContents.hasVersion(header)
                  ? new ValueEncoder(variable, ValueType.of(field().type()), attributes)
                  : ValueEncoder.verbatim(variable)));
    }
    return parts;
  }

  /** The conventions count markers and a valid range in packed values. */
  private Metadata packedAttributes(Packing steps) {
    Metadata packed = attributes.and(steps.attributes());
    for (String name : attributes.names()) {
      if (ValueEncoder.MARKERS.contains(name)) {
        packed = packed.with(name, ValueType.SHORT.defaultFill());
      } else if (name.matches("valid_(min|max|range)")) {
        double[] bounds =
            Arrays.stream(attributes.getDoubles(name))
                .map(bound -> Math.clamp(Math.rint(steps.pack(bound)), -MOST_PACKED, MOST_PACKED))
                .toArray();
        packed = packed.with(name, bounds);
      }
    }
    return packed;
  }
}
