package gcl.halo;

import gcl.grid.GridField;
import gcl.route.Storage;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Reaches a field's storage, which Java could only share with this package by making it public. */
final class Inside {
  private static final VarHandle STORAGE = storageHandle();

  private Inside() {}

  static Storage of(GridField field) {
    return (Storage) STORAGE.get(field);
  }

  private static VarHandle storageHandle() {
    try {
      return MethodHandles.privateLookupIn(GridField.class, MethodHandles.lookup())
          .findVarHandle(GridField.class, "storage", Storage.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("a field has no storage", e);
    }
  }
}
