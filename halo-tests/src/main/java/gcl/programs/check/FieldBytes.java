package gcl.programs.check;

import gcl.grid.DeviceField;
import gcl.grid.GridField;
import java.lang.foreign.MemorySegment;

/** All bytes of a field's memory, on the host or on a device. */
final class FieldBytes {
  private FieldBytes() {}

  static void write(MemorySegment bytes, GridField field) {
    if (field instanceof DeviceField distant) {
      distant.upload(bytes);
    } else {
      field.segment().copyFrom(bytes);
    }
  }

  static void read(GridField field, MemorySegment bytes) {
    if (field instanceof DeviceField distant) {
      distant.download(bytes);
    } else {
      bytes.copyFrom(field.segment());
    }
  }
}
