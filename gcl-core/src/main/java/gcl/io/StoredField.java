package gcl.io;

import gcl.grid.GridField;
import gcl.internal.netcdf.Variable;
import gcl.internal.plan.Components;

/** Some components of a field, and the variable that stores them. */
record StoredField(GridField field, Components components, Variable variable, Encoding encoding) {
  /** Returns a field that is stored whole, bit for bit. */
  static StoredField verbatim(GridField field, Variable variable) {
    return new StoredField(field, Components.ALL, variable, Encoding.verbatim(variable));
  }

  /** Returns the same for another field of the same type and points. */
  StoredField of(GridField like) {
    return new StoredField(like, components, variable, encoding);
  }
}
