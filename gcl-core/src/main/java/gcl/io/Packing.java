package gcl.io;

import gcl.internal.netcdf.Variable;

/** The conventions' rule that a value is {@code stored * scale_factor + add_offset}. */
record Packing(double scale, double offset) {
  static final Packing NONE = new Packing(1, 0);

  static Packing of(Variable variable) {
    var attributes = new Metadata(variable.attributes());
    return new Packing(
        attributes.contains("scale_factor") ? attributes.getDouble("scale_factor") : 1,
        attributes.contains("add_offset") ? attributes.getDouble("add_offset") : 0);
  }

  boolean changesValues() {
    return scale != 1 || offset != 0;
  }

  double pack(double value) {
    return (value - offset) / scale;
  }

  double unpack(double stored) {
    return stored * scale + offset;
  }

  Metadata attributes() {
    return Metadata.of("scale_factor", scale).with("add_offset", offset);
  }
}
