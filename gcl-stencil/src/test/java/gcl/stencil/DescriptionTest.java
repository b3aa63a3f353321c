package gcl.stencil;

import static gcl.geometry.Axis.X;
import static gcl.stencil.Ranks.onGrid;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.grid.ByteField;
import gcl.grid.DoubleField;
import gcl.grid.FloatField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import org.junit.jupiter.api.Test;

class DescriptionTest {
  private static final GridSpec GRID = Grid.of(37, 5, 3).periodic(X).halo(2).ranks(2, 1, 1);

  @Test
  void itTellsTheFootprintTheExchangesTheWidthAndTheBytes() {
    onGrid(
        2,
        GRID,
        grid -> {
          DoubleField u = grid.doubles("u");
          FloatField mask = grid.floats("mask");
          DoubleField v = grid.doubles("v");
          Stencil stencil =
              ForcedPaths.vectors(256)
                  .of(
                      (i, j, k) ->
                          v.set(
                              i,
                              j,
                              k,
                              mask.get(i, j, k) * (u.get(i - 2, j, k) + u.get(i + 1, j, k))));
          assertThat(stencil.describe())
              .contains(
                  "DescriptionTest.java:",
                  "covers " + u.domain(),
                  "writes: \"v\"",
                  "\"u\" to offsets (2/1, 0, 0)",
                  "exchanges: \"u\" lines (2/1, 0, 0) of faces\n",
                  "20 bytes",
                  "256-bit vectors");
        });
  }

  @Test
  void itNamesTheScalarParts() {
    onGrid(
        2,
        GRID,
        grid -> {
          DoubleField u = grid.doubles("u");
          ByteField wet = grid.field("wet").bytes();
          Stencil stencil =
              ForcedPaths.vectors(256)
                  .of((i, j, k) -> u.set(i, j, k, wet.get(i, j, k) * Math.exp(u.get(i, j, k))));
          assertThat(stencil.describe())
              .contains("exchanges: nothing")
              .containsPattern("scalar code.*Math.exp")
              .containsPattern("scalar code.*\"wet\" \\(which has bytes");
        });
  }
}
