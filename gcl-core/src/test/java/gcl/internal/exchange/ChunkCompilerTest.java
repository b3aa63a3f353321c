package gcl.internal.exchange;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.geometry.Points;
import gcl.internal.field.FieldSignature;
import gcl.internal.kernel.Access;
import gcl.internal.os.NativeBuffer;
import gcl.internal.plan.Components;
import gcl.internal.plan.Copy;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.Indexing;
import gcl.internal.plan.PeerCopies;
import gcl.internal.topology.Direction;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Runs turned and mirrored copies of some components, and compares each value with its position.
 */
class ChunkCompilerTest {
  private static final int COMPONENTS = 3;

  @Test
  void theNthCellOfTheSourceGoesToTheNthOfTheTarget() {
    var random = new Random(11);
    for (int n = 0; n < 300; n++) {
      int[] counts = {random.nextInt(1, 12), random.nextInt(1, 12), random.nextInt(1, 4)};
      int first = random.nextInt(COMPONENTS);
      Components components =
          random.nextBoolean()
              ? Components.ALL
              : new Components(first, random.nextInt(first, COMPONENTS) + 1);
      var copy =
          new Copy(region(random, 0, counts, components), region(random, 1, counts, components));
      List<FieldSignature> fields = List.of(field(random, copy.from()), field(random, copy.to()));
      check(
          copy,
          counts,
          fields,
          new ChunkCompiler(fields, 24L << random.nextInt(10)),
          random.nextBoolean());
    }
  }

  private static void check(
      Copy copy,
      int[] counts,
      List<FieldSignature> fields,
      ChunkCompiler compiler,
      boolean buffered) {
    Layout from = fields.getFirst().layout();
    Layout to = fields.getLast().layout();
    try (NativeBuffer source = NativeBuffer.allocate(fields.getFirst().bytes());
        NativeBuffer target = NativeBuffer.allocate(fields.getLast().bytes());
        NativeBuffer buffer = NativeBuffer.allocate(fields.getFirst().bytes())) {
      source
          .segment()
          .copyFrom(MemorySegment.ofArray(LongStream.rangeClosed(1, from.length()).toArray()));
      MemorySegment[] memory = {source.segment(), target.segment()};
      if (buffered) {
        PeerChunks chunks = compiler.buffered(new PeerCopies(1, List.of(copy), List.of(copy)));
        for (int n = 0; n < chunks.packs().length; n++) {
          chunks.packs()[n].pack(memory, buffer.segment());
          chunks.unpacks()[n].unpack(buffer.segment(), memory);
        }
      } else {
        Stream.of(compiler.local(List.of(copy))).forEach(chunk -> chunk.copy(memory, memory));
      }

      long[] expected = new long[(int) to.length()];
      Components components = copy.source().components();
      Box.of(counts[0], counts[1], counts[2])
          .forEach(
              (a, b, c) -> {
                for (int v = components.first();
                    v < Math.min(components.limit(), COMPONENTS);
                    v++) {
                  expected[index(to, copy.target(), a, b, c) + v] =
                      1L + index(from, copy.source(), a, b, c) + v;
                }
              });
      assertThat(target.segment().toArray(JAVA_LONG)).as("%s", copy).isEqualTo(expected);
    }
  }

  private static int index(Layout layout, CopyRegion region, int... turns) {
    int[] at = new int[3];
    for (int loop = 0; loop < 3; loop++) {
      Axis axis = region.order().get(loop).axis();
      at[axis.index()] =
          region.order().get(loop).descending()
              ? region.box().end(axis) - 1 - turns[loop]
              : region.box().begin(axis) + turns[loop];
    }
    return (int) layout.index(at[0], at[1], at[2]);
  }

  private static CopyRegion region(Random random, int field, int[] counts, Components components) {
    List<Direction> order =
        shuffledAxes(random).stream()
            .map(axis -> new Direction(axis, random.nextBoolean()))
            .toList();
    Box box = Box.of(1, 1, 1);
    for (int loop = 0; loop < 3; loop++) {
      int begin = random.nextInt(-3, 4);
      box = box.with(order.get(loop).axis(), begin, begin + counts[loop]);
    }
    return new CopyRegion(field, box, order, components, Indexing.DIRECT);
  }

  private static FieldSignature field(Random random, Box owned) {
    var layout =
        new Layout(
            owned,
            Halo.of(random.nextInt(2)),
            Halo.NONE,
            shuffledAxes(random),
            Points.CENTRES,
            COMPONENTS);
    return new FieldSignature(ScalarType.LONG, layout, Access.UNCHECKED);
  }

  private static List<Axis> shuffledAxes(Random random) {
    List<Axis> axes = new ArrayList<>(List.of(Axis.values()));
    Collections.shuffle(axes, random);
    return axes;
  }
}
