package gcl.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.geometry.Split;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;

class ChunkerTest {
  @Test
  void chunksKeepTheLimitAndEveryCell() {
    var random = new Random(5);
    for (int n = 0; n < 300; n++) {
      List<Axis> axes = new ArrayList<>(List.of(Axis.values()));
      Collections.shuffle(axes, random);
      var grid =
          Decomposition.of(
              List.of(Split.even(7, 2), Split.even(5, 1), Split.even(9, 1)), Set.copyOf(axes));
      var spec = new GhostSpec(axes, Halo.of(random.nextInt(1, 4)), true, GhostSpec.EVERYWHERE);
      List<Copy> copies = Planner.halo(grid, 0, List.of(spec, spec)).remote().getFirst().incoming();
      ToLongFunction<Copy> size =
          copy -> copy.from().cells() * (copy.source().field() == 0 ? 8 : 3);
      long limit = 8L + random.nextInt(1 << random.nextInt(12));

      List<List<Copy>> chunks = Chunker.cut(copies, size, limit);

      assertThat(chunks)
          .allMatch(chunk -> !chunk.isEmpty() && chunk.stream().mapToLong(size).sum() <= limit);
      assertThat(cells(chunks.stream().flatMap(List::stream).toList())).isEqualTo(cells(copies));
    }
  }

  @Test
  void chunksAreAsFullAndTheirCopiesAsFewAsTheLimitAllows() {
    Copy block = copy(new Box(0, 2, 0, 6, 0, 1));
    assertThat(cut(48, block))
        .containsExactly(List.of(block.slice(1, 0, 3)), List.of(block.slice(1, 3, 6)));
    Copy small = copy(new Box(0, 2, 9, 10, 0, 1));
    assertThat(cut(112, block, small)).containsExactly(List.of(block, small));
  }

  @Test
  void aPlaneThatJustFitsStaysTogether() {
    Copy earlier = copy(new Box(0, 1, 9, 10, 0, 1));
    Copy left = copy(new Box(0, 2, 0, 1, 0, 1));
    Copy right = copy(new Box(7, 9, 0, 1, 0, 1));
    assertThat(cut(32, earlier, left, right))
        .containsExactly(List.of(earlier), List.of(left, right));
  }

  private static Copy copy(Box box) {
    return Cell.copy(List.of(Axis.X, Axis.Y), box, box);
  }

  private static List<List<Copy>> cut(long limit, Copy... copies) {
    return Chunker.cut(List.of(copies), copy -> copy.from().cells() * 8, limit);
  }

  private static List<String> cells(List<Copy> copies) {
    List<String> cells = new ArrayList<>();
    for (Copy copy : copies) {
      String shift =
          List.of(Axis.values()).stream()
              .map(a -> copy.to().begin(a) - copy.from().begin(a))
              .toList()
              .toString();
      copy.to().forEach((i, j, k) -> cells.add(List.of(copy.source().field(), i, j, k) + shift));
    }
    Collections.sort(cells);
    return cells;
  }
}
