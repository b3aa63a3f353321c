package gcl.comm;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

class SpanTest {
  @Test
  void aRangeOutsideTheValuesIsRefused() {
    Span five = Span.of(new double[5]);
    for (long[] range : new long[][] {{-1, 1}, {0, -1}, {3, 3}, {6, 0}, {1, Long.MAX_VALUE}}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> five.slice(range[0], range[1]))
          .withMessageContaining("5 doubles");
    }
  }

  @Test
  void aSegmentHoldsWholeValues() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Span.of(MemorySegment.ofArray(new byte[9]), ScalarType.INT))
        .withMessageContainingAll("9 bytes", "multiple of 4");
  }
}
