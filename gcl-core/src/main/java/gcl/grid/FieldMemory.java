package gcl.grid;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import gcl.internal.field.FieldBuffer;
import gcl.internal.field.FieldSignature;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridState;
import gcl.internal.kernel.Access;
import gcl.internal.os.Bytes;
import gcl.internal.os.FreeMemory;
import gcl.internal.os.NativeBuffer;
import gcl.internal.os.SharedSlab;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Gets a new field its memory, or says why it cannot. */
record FieldMemory(
    GridState gridState,
    String name,
    Function<Access, FieldSignature> signatures,
    Function<String, IllegalArgumentException> refusal) {
  private static final long PAGE = 4096;
  private static final long BETWEEN_CHECKS = 16 << 20;
  private static final long WORTH_CHECKING = 1 << 20;

  FieldStorage allocate() {
    FieldSignature signature = signatures.apply(Access.UNCHECKED);
    requireRoom(signature.bytes(), signature.bytes());
    Optional<SharedSlab.Reservation> shared =
        gridState.communicator().context().sharesFields() && SharedSlab.serves(signature.bytes())
            ? Optional.of(allocateShared(signature.bytes()))
            : Optional.empty();
    NativeBuffer block =
        shared
            .map(SharedSlab.Reservation::buffer)
            .orElseGet(() -> NativeBuffer.allocate(signature.bytes()));
    try {
      populate(
          block.segment(),
          shared
              .<Consumer<MemorySegment>>map(part -> part.slab()::populate)
              .orElse(FieldMemory::touch));
    } catch (IllegalArgumentException e) {
      block.close();
      throw e;
    }
    return new FieldStorage(
        gridState,
        name,
        signature,
        new FieldBuffer(
            block.segment(), block::close, shared.map(SharedSlab.Reservation::location)));
  }

  private SharedSlab.Reservation allocateShared(long bytes) {
    return SharedSlab.allocate(bytes)
        .orElseThrow(
            () ->
                refusal.apply(
                    "needs a file in shared memory, which the system refuses; raise ulimit -n, or set GCL_ROUTE=ring"));
  }

  /** Places the pages near this core. The host's other ranks are taking theirs at the same time. */
  private void populate(MemorySegment memory, Consumer<MemorySegment> stretch) {
    long bytes = memory.byteSize();
    for (long at = 0; at < bytes; at += BETWEEN_CHECKS) {
      if (at > 0) {
        requireRoom(bytes - at, bytes);
      }
      stretch.accept(memory.asSlice(at, Math.min(BETWEEN_CHECKS, bytes - at)));
    }
  }

  private static void touch(MemorySegment memory) {
    for (long at = 0; at < memory.byteSize(); at += PAGE) {
      memory.set(JAVA_BYTE, at, (byte) 0);
    }
  }

  /** Linux grants any amount, and kills the process when it is touched. */
  private void requireRoom(long untouched, long total) {
    long free = untouched < WORTH_CHECKING ? Long.MAX_VALUE : FreeMemory.bytes();
    if (untouched > free) {
      throw refusal.apply(
          "needs %s but only %s of memory is free; use a smaller grid or more hosts"
              .formatted(Bytes.format(total), Bytes.format(free + total - untouched)));
    }
  }

  FieldStorage wrap(MemorySegment memory) {
    FieldSignature signature = signatures.apply(Access.checked(memory));
    ScalarType type = signature.type();
    if (memory.isReadOnly()) {
      throw refusal.apply("cannot lie in read-only memory; give it a writable segment");
    }
    if (memory.byteSize() < signature.bytes()) {
      throw refusal.apply(
          "needs %d %s values, ghosts included, but its memory holds %d; size that by layout().length()"
              .formatted(signature.layout().length(), type, memory.byteSize() / type.bytes()));
    }
    // A byte array may hold anything, but a float[] read as doubles is a slip.
    String held = memory.heapBase().map(a -> a.getClass().componentType().getName()).orElse("byte");
    if (!held.equals("byte") && !held.equals(type.primitive().toString())) {
      throw refusal.apply(
          "of %ss cannot lie in a %s[]; give it a %s[]".formatted(type, held, type.primitive()));
    }
    return new FieldStorage(gridState, name, signature, memory, () -> {});
  }
}
