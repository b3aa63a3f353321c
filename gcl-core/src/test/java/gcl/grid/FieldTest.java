package gcl.grid;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import gcl.World;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.memory.Layout;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class FieldTest {
  /** Runs on the rank that owns [4, 7) x [0, 5) x [0, 3). */
  private static void onSecondRank(Consumer<Grid> body) {
    World.run(
        2,
        comm -> {
          try (Grid grid = Grid.of(7, 5, 3).halo(1).ranks(2, 1, 1).open(comm)) {
            if (comm.rank() == 1) {
              body.accept(grid);
            }
          }
        });
  }

  @Test
  void cellsLieWhereTheLayoutSays() {
    onSecondRank(
        grid -> {
          FieldSpec spec =
              grid.field("u").axes(Z, X, Y).components(2).padding(new Halo(1, 0, 0, 0, 0, 2));
          double[] array = new double[2 * 7 * 6 * 7];
          assertThat(spec.layout().length()).isEqualTo(array.length);
          DoubleField wrapped = spec.in(array).doubles();
          DoubleField own = spec.doubles();
          int expected = 1 + 2 * (3 + 7 * (3 + 6 * 0));
          wrapped.set(5, -1, 2, 1, 42);
          own.set(5, -1, 2, 1, 43);
          assertThat(array[expected]).isEqualTo(42);
          assertThat(own.segment().getAtIndex(JAVA_DOUBLE, expected)).isEqualTo(43);
          assertThat(own.layout().index(5, -1, 2)).isEqualTo(expected - 1);
          assertThat(List.of(wrapped.get(5, -1, 2, 1), own.get(5, -1, 2, 1), own.get(5, -1, 2)))
              .containsExactly(42.0, 43.0, 0.0);
        });
  }

  @Test
  void everyTypeKeepsEachCellApart() {
    onSecondRank(
        grid -> {
          for (FieldSpec spec :
              List.of(
                  grid.field("dense").padding(Halo.of(1)), grid.field("turned").axes(Y, Z, X))) {
            DoubleField d = spec.doubles();
            FloatField f = spec.floats();
            LongField l = spec.longs();
            IntField n = spec.ints();
            ShortField s = spec.shorts();
            ByteField b = spec.bytes();
            d.allocated()
                .forEach(
                    (i, j, k) -> {
                      int value = i + 5 * j + 35 * k - 60;
                      d.set(i, j, k, value);
                      f.set(i, j, k, (float) value);
                      l.set(i, j, k, value);
                      n.set(i, j, k, value);
                      s.set(i, j, k, (short) value);
                      b.set(i, j, k, (byte) value);
                    });
            d.allocated()
                .forEach(
                    (i, j, k) -> {
                      int value = i + 5 * j + 35 * k - 60;
                      assertThat(
                              new double[] {
                                d.get(i, j, k),
                                f.get(i, j, k),
                                (double) l.get(i, j, k),
                                n.get(i, j, k),
                                s.get(i, j, k),
                                b.get(i, j, k, 0)
                              })
                          .containsOnly(value);
                      assertThat(d.segment().getAtIndex(JAVA_DOUBLE, d.layout().index(i, j, k)))
                          .isEqualTo(value);
                      assertThat(b.segment().get(JAVA_BYTE, b.layout().index(i, j, k)))
                          .isEqualTo((byte) value);
                    });
          }
        });
  }

  @Test
  void aSurfaceHasTheOneLevelZero() {
    onSecondRank(
        grid -> {
          FloatField surface = grid.field("s").axes(X, Y).floats();
          surface.set(3, 5, 1.5f);
          assertThat(surface.get(3, 5, 0)).isEqualTo(1.5f);
          assertThat(surface.allocated()).isEqualTo(new Box(3, 8, -1, 6, 0, 1));
          assertThat(grid.toLocal(X, 4)).isZero();
          assertThat(grid.toGlobal(X, -1)).isEqualTo(3);
        });
  }

  @Test
  void fiveNumbersDescribeAnAxis() {
    onSecondRank(
        grid -> {
          Layout layout = grid.field("u").extent(X, 2, 1, 3, 5, 9).layout();
          assertThat(layout.halo()).isEqualTo(new Halo(2, 1, 1, 1, 1, 1));
          assertThat(layout.stride(Y)).isEqualTo(9);
          assertThat(layout.index(4, -1, -1)).isEqualTo(3);
          assertThatIllegalArgumentException()
              .isThrownBy(() -> grid.field("u").extent(X, 2, 1, 3, 6, 9))
              .withMessageContaining("span the 3 owned cells");
        });
  }

  @Test
  void noIndexReachesOutsideAField() {
    onSecondRank(
        grid -> {
          for (DoubleField u :
              List.of(grid.doubles("u"), grid.field("u").axes(Z, Y, X).doubles())) {
            for (int[] at :
                new int[][] {
                  {2, 0, 0},
                  {8, 0, 0},
                  {4, -2, 0},
                  {4, 6, 0},
                  {4, 0, -2},
                  {4, 0, 4},
                  {Integer.MIN_VALUE, 0, 0}
                }) {
              assertThatIndexOutOfBoundsException()
                  .isThrownBy(() -> u.set(at[0], at[1], at[2], 1.0))
                  .withMessageContainingAll("rank 1: field \"u\"", "[3, 8) x [-1, 6) x [-1, 4)");
            }
            assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> u.get(4, 0, 0, 1))
                .withMessageContaining("components 0 to 0");
            MemorySegment kept = u.segment();
            u.close();
            assertThatIllegalStateException()
                .isThrownBy(() -> u.get(4, 0, 0))
                .withMessageContaining("is closed");
            assertThat(kept.get(JAVA_DOUBLE, 0)).isZero();
          }
        });
  }

  @Test
  void unfitMemoryIsRefused() {
    onSecondRank(
        grid -> {
          FieldSpec spec = grid.field("u");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> spec.in(new double[174]).doubles())
              .withMessageContaining("needs 175 double values");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> spec.in(new float[999]).doubles())
              .withMessageContaining("give it a double[]");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> spec.in(Arena.ofAuto().allocate(9999).asReadOnly()).doubles())
              .withMessageContaining("read-only");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> spec.halo(1 << 24).doubles())
              .withMessageContaining("too large");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> spec.halo(20_000).doubles())
              .withMessageContaining("use a smaller grid");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> spec.axes(X, X).doubles())
              .withMessageContaining("each once");
          grid.close();
          assertThatIllegalStateException()
              .isThrownBy(spec::doubles)
              .withMessageContaining("the grid is closed");
        });
  }
}
