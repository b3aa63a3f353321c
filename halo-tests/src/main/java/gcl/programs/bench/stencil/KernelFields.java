package gcl.programs.bench.stencil;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.programs.bench.Checksum;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Makes a kernel's fields, with the start values and the checksum that {@code kernel.h} has. */
final class KernelFields {
  private static final long HUGE_PAGE = 2 << 20;

  /** A field whose start values, ghosts included, are from 1 to 1.25 times {@code scale}. */
  private record Scaled(DoubleField field, double scale) {}

  private final Grid grid;
  private final List<Scaled> all = new ArrayList<>();

  KernelFields(Grid grid) {
    this.grid = grid;
  }

  /** Returns a new field of rough values near {@code scale}. */
  DoubleField input(String name, double scale) {
    DoubleField field = grid.doubles(name);
    all.add(new Scaled(field, scale));
    fill(all.size() - 1);
    return field;
  }

  /** Returns a new field of zeros. */
  DoubleField output(String name) {
    return input(name, 0);
  }

  /** Returns the words that have C lay its fields out and fill them in the same way. */
  List<String> arguments() {
    return all.stream()
        .flatMap(
            each -> Stream.of("" + each.field.segment().address() % HUGE_PAGE, "" + each.scale))
        .toList();
  }

  /** Clears the outputs, does a step, and returns the checksum of all fields with their ghosts. */
  double checksumAfter(Runnable step) {
    all.stream()
        .filter(each -> each.scale == 0)
        .forEach(each -> each.field.segment().fill((byte) 0));
    step.run();
    long sum = 0;
    for (int n = 0; n < all.size(); n++) {
      MemorySegment values = all.get(n).field.segment();
      long length = all.get(n).field.layout().length();
      for (long at = 0; at < length; at++) {
        sum += Checksum.term(values.getAtIndex(JAVA_DOUBLE, at), n * length + at);
      }
    }
    return Checksum.of(sum);
  }

  private void fill(int n) {
    Scaled each = all.get(n);
    MemorySegment values = each.field.segment();
    long length = each.field.layout().length();
    for (long at = 0; at < length; at++) {
      double rough = 1 + (double) ((at * at + 31L * n) % 1021) / 4093;
      values.setAtIndex(JAVA_DOUBLE, at, each.scale * rough);
    }
  }
}
