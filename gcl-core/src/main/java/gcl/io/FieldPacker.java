package gcl.io;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.GridField;
import gcl.internal.field.GridAccess;
import gcl.internal.field.HostView;
import gcl.internal.field.RawValues;
import gcl.internal.netcdf.ValueType;
import gcl.internal.os.Scratch;
import gcl.internal.plan.Components;
import gcl.internal.plan.StridedView;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Moves a field's values, in any layout, to and from buffers that are in a file's order. */
final class FieldPacker {
  /** Values at equal distances, in a buffer and in the field's memory. Both count bytes. */
  private interface Line {
    void move(long packedAt, long packedStep, long at, long step, long count);
  }

  private final GridField field;
  private final HostView view;
  private final ScalarType type;
  private final int bytes;
  private final ValueLayout inMemory;
  private final ValueLayout inFile;

  /** Works on a field that is on a device by way of {@code staging}. */
  FieldPacker(GridField field, Scratch staging) {
    this.field = field;
    this.view = new HostView(GridAccess.storage(field), staging);
    this.type = field.type();
    this.bytes = type.bytes();
    this.inMemory =
        switch (bytes) {
          case 1 -> JAVA_BYTE;
          case 2 -> JAVA_SHORT_UNALIGNED;
          case 4 -> JAVA_INT_UNALIGNED;
          default -> JAVA_LONG_UNALIGNED;
        };
    this.inFile = inMemory.withOrder(ByteOrder.BIG_ENDIAN);
  }

  /** Takes what was unpacked back to the device, if the field is on one. */
  void putBack() {
    view.putBack();
  }

  /** Copies a box to a buffer, whose cells hold the components from {@code component} on. */
  void pack(Box box, MemorySegment buffer, ByteLayout packed, int component, ValueEncoder encoder) {
    if (box.isEmpty()) {
      return;
    }
    MemorySegment memory = view.reach(box, false);
    ValueType stored = encoder.stored();
    boolean verbatim = encoder.isVerbatim();
    forEachLine(
        box,
        packed,
        component,
        stored.bytes(),
        (packedAt, packedStep, at, step, count) -> {
          if (verbatim && packedStep == bytes && step == bytes) {
            MemorySegment.copy(memory, inMemory, at, buffer, inFile, packedAt, count);
          } else {
            for (long n = 0; n < count; n++) {
              long value = get(memory, at + n * step);
              stored.set(
                  buffer, packedAt + n * packedStep, verbatim ? value : encoder.encode(value));
            }
          }
        });
  }

  /** Fills a tile from a buffer, whose cells hold the components from {@code component} on. */
  void unpack(
      Box box, MemorySegment buffer, ByteLayout packed, int component, ValueDecoder decoder) {
    MemorySegment memory = view.reach(box, true);
    ValueType stored = decoder.stored();
    boolean verbatim = decoder.isVerbatim();
    forEachLine(
        box,
        packed,
        component,
        stored.bytes(),
        (packedAt, packedStep, at, step, count) -> {
          if (decoder.changesOnlyMissing() && packedStep == bytes && step == bytes) {
            MemorySegment.copy(buffer, inFile, packedAt, memory, inMemory, at, count);
            if (!verbatim) {
              replaceMarkers(memory.asSlice(at, count * bytes), decoder);
            }
          } else {
            for (long n = 0; n < count; n++) {
              set(
                  memory,
                  at + n * step,
                  decoder.decode(stored.get(buffer, packedAt + n * packedStep)));
            }
          }
        });
  }

  private void replaceMarkers(MemorySegment values, ValueDecoder decoder) {
    for (long at = 0; at < values.byteSize(); at += bytes) {
      long value = get(values, at);
      if (decoder.isMarker(value)) {
        set(values, at, decoder.decode(value));
      }
    }
  }

  private void forEachLine(Box box, ByteLayout packed, int first, int valueBytes, Line line) {
    Axis slow = packed.order().get(0);
    Axis middle = packed.order().get(1);
    int components = (int) (packed.cellBytes() / valueBytes);
    StridedView cells =
        StridedView.of(field.layout(), box, packed.order().reversed(), Components.only(first));
    long componentStep = field.layout().componentStride() * bytes;
    long step = cells.stride(0) * bytes;
    long length = cells.count(0);
    long corner = cells.start() * bytes - view.begin();
    long packedCorner = packed.at(box);
    long packedPlane = packed.stride(slow);
    long packedRow = packed.stride(middle);
    long packedCell = packed.stride(packed.order().get(2));
    for (int plane = 0; plane < cells.count(2); plane++) {
      for (int row = 0; row < cells.count(1); row++) {
        long at = corner + (plane * cells.stride(2) + row * cells.stride(1)) * bytes;
        long packedAt = packedCorner + plane * packedPlane + row * packedRow;
        if (step == (long) components * bytes
            && componentStep == bytes
            && packedCell == packed.cellBytes()) {
          line.move(packedAt, valueBytes, at, bytes, length * components);
        } else {
          for (long c = 0; c < components; c++) {
            line.move(packedAt + c * valueBytes, packedCell, at + c * componentStep, step, length);
          }
        }
      }
    }
  }

  private long get(MemorySegment memory, long at) {
    return RawValues.get(memory, at / bytes, type);
  }

  private void set(MemorySegment memory, long at, long value) {
    RawValues.set(memory, at / bytes, type, value);
  }
}
