package gcl.io;

import gcl.internal.netcdf.Variable;
import gcl.internal.plan.Components;
import gcl.internal.tile.FieldTile;

/** Some components of a field's tile, and the variable that stores them. */
record StoredField(FieldTile tile, Components components, Variable variable, ValueEncoder encoder) {
  /** Returns a tile that is stored whole, bit for bit. */
  static StoredField verbatim(FieldTile tile, Variable variable) {
    return new StoredField(tile, Components.ALL, variable, ValueEncoder.verbatim(variable));
  }

  /** Returns the same for another tile of the same type and points. */
  StoredField of(FieldTile like) {
    return new StoredField(like, components, variable, encoder);
  }
}
