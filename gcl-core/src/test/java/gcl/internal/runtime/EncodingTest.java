package gcl.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import gcl.comm.Codec;
import gcl.comm.Reduction;
import java.util.List;
import org.junit.jupiter.api.Test;

class EncodingTest {
  private record Point(double x, float y) {}

  @SuppressWarnings("ArrayRecordComponent")
  private record Everything(
      boolean flag,
      byte small,
      short medium,
      char letter,
      Integer boxed,
      long large,
      String text,
      Reduction choice,
      Point point,
      List<List<Point>> paths,
      short[] shorts,
      float[] floats,
      double[] doubles) {}

  private record Tree(List<Tree> children) {}

  private record Named(String name) {}

  private static <T> T copy(T value, Codec<T> codec) {
    return Encoding.decode(Encoding.encode(value, codec), codec);
  }

  @Test
  void aRecordComesBackWhole() {
    var point = new Point(-0.0, Float.MIN_VALUE);
    var value =
        new Everything(
            true,
            (byte) -1,
            (short) 300,
            'x',
            7,
            Long.MIN_VALUE,
            "\ud83c\udf0d".repeat(40_000),
            Reduction.MAX,
            point,
            List.of(List.of(), List.of(point)),
            new short[] {-2},
            new float[0],
            new double[] {1.5, Double.MAX_VALUE});
    assertThat(copy(value, Codec.ofRecord(Everything.class)))
        .usingRecursiveComparison()
        .isEqualTo(value);
  }

  @Test
  void aRecordThatHasNoCodecIsRefusedAtOnce() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Codec.ofRecord(Tree.class))
        .withMessageContainingAll("children", "Codec.of");
  }

  @Test
  void aNullComponentIsNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> copy(new Named(null), Codec.ofRecord(Named.class)))
        .withMessageContaining("name of Named is null");
  }

  @Test
  void anotherCodecsBytesAreRefused() {
    byte[] bytes = Encoding.encode(Integer.MAX_VALUE - 7, Codec.INT);
    for (Codec<?> other : List.of(Codec.STRING, Codec.DOUBLES, Codec.LONG, Codec.INT.list())) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Encoding.decode(bytes, other))
          .withMessageContaining("same codec on both sides");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Encoding.decode(new byte[8], Codec.INT))
        .withMessageContaining("4 are left over");
  }
}
