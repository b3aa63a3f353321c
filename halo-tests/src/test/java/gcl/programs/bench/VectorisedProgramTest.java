package gcl.programs.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class VectorisedProgramTest {
  private static final List<String> SOURCE =
      List.of("for (;;) { /* hot */", "for (;;) {", "for (;;) { /* hot */");

  @Test
  void theNarrowestHotLoopCountsByItsWidestVectors() {
    String remarks =
        """
        /tmp/a.c:1:26: optimized: loop vectorized using 64 byte vectors
        /tmp/a.c:2:26: optimized: loop vectorized using 16 byte vectors
        /tmp/a.c:3:26: optimized: loop vectorized using 32 byte vectors
        /tmp/a.c:3:26: optimized: loop vectorized using 16 byte vectors
        """;
    assertThat(VectorisedProgram.vectorBits("a.c", SOURCE, remarks)).isEqualTo(256);
  }

  @Test
  void clangsRemarksAreRead() {
    String remark =
        "a.c:%d:7: remark: vectorized loop (vectorization width: 4, interleaved count: 2)\n";
    assertThat(
            VectorisedProgram.vectorBits("a.c", SOURCE, remark.formatted(1) + remark.formatted(3)))
        .isEqualTo(256);
  }

  @Test
  void oneScalarHotLoopSpoilsIt() {
    String remarks =
        """
        a.c:1:26: optimized: loop vectorized using 32 byte vectors
        a.c:3:26: optimized: basic block part vectorized using 32 byte vectors
        a.c:31:26: optimized: loop vectorized using 32 byte vectors
        a.h:3:26: optimized: loop vectorized using 32 byte vectors
        """;
    assertThat(VectorisedProgram.vectorBits("a.c", SOURCE, remarks)).isZero();
  }
}
