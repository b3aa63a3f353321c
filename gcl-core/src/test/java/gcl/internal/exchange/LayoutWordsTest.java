package gcl.internal.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.geometry.Points;
import gcl.internal.field.FieldSignature;
import gcl.internal.kernel.Access;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LayoutWordsTest {
  @Test
  void anotherRanksLayoutsArriveWhole() {
    var random = new Random(3);
    List<FieldSignature> own = new ArrayList<>();
    List<FieldSignature> theirs = new ArrayList<>();
    for (int n = 0; n < 200; n++) {
      int components = random.nextInt(1, 4);
      boolean planar = random.nextBoolean();
      own.add(field(random, components, planar));
      theirs.add(field(random, components, planar));
    }
    assertThat(LayoutWords.decode(LayoutWords.encode(theirs), own)).isEqualTo(theirs);
  }

  private static FieldSignature field(Random random, int components, boolean planar) {
    var axes = new ArrayList<>(List.of(Axis.values()));
    Collections.shuffle(axes, random);
    Box owned =
        Box.of(random.nextInt(9), 5, 3)
            .shift(axes.getLast(), random.nextInt(99))
            .shift(axes.getFirst(), 7);
    var layout =
        new Layout(
            owned,
            halo(random),
            halo(random),
            axes.subList(0, random.nextInt(1, 4)),
            Points.CENTRES,
            components);
    return new FieldSignature(
        ScalarType.FLOAT, planar ? layout.planar() : layout, Access.UNCHECKED);
  }

  private static Halo halo(Random random) {
    int[] lines = random.ints(6, 0, 5).toArray();
    return new Halo(lines[0], lines[1], lines[2], lines[3], lines[4], lines[5]);
  }
}
