package gcl.io;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.ByteOrder.nativeOrder;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.geometry.Box;
import gcl.grid.GridField;
import gcl.memory.Layout;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;

/** Cells whose bits, signalling NaNs among them, follow from their position and a salt. */
public final class Values {
  private static final byte POISON = 0x5A;

  private Values() {}

  /** Fills the owned cells, and poisons all else. */
  public static void fill(long salt, GridField... fields) {
    for (GridField field : fields) {
      field.segment().copyFrom(image(field, salt));
    }
  }

  public static void poison(GridField... fields) {
    for (GridField field : fields) {
      field.segment().fill(POISON);
    }
  }

  /** Checks that the fields are just as {@link #fill} leaves them. */
  public static void check(long salt, GridField... fields) {
    for (GridField field : fields) {
      assertThat(field.segment().mismatch(image(field, salt)))
          .as("the first wrong byte of %s", field)
          .isEqualTo(-1);
    }
  }

  /** Returns a whole field as NetCDF stores it: big-endian, x fastest but for the components. */
  static byte[] stored(Box domain, int components, int bytes, long salt) {
    var out = new ByteArrayOutputStream();
    domain.forEach(
        (i, j, k) -> {
          for (int c = 0; c < components; c++) {
            for (int b = bytes - 1; b >= 0; b--) {
              out.write((int) (bits(i, j, k, c, salt) >>> (8 * b)));
            }
          }
        });
    return out.toByteArray();
  }

  private static MemorySegment image(GridField field, long salt) {
    Layout layout = field.layout();
    int bytes = field.type().bytes();
    var image = MemorySegment.ofArray(new byte[(int) layout.length() * bytes]).fill(POISON);
    field
        .owned()
        .forEach(
            (i, j, k) -> {
              for (int c = 0; c < layout.components(); c++) {
                long at = (layout.index(i, j, k) + c) * bytes;
                long bits = bits(i, j, k, c, salt);
                for (int b = 0; b < bytes; b++) {
                  int place = nativeOrder().equals(LITTLE_ENDIAN) ? b : bytes - 1 - b;
                  image.set(JAVA_BYTE, at + place, (byte) (bits >>> (8 * b)));
                }
              }
            });
    return image;
  }

  private static long bits(int i, int j, int k, int c, long salt) {
    long mixed =
        ((((salt * 1009 + k) * 1_000_003 + j) * 1_000_003 + i) * 31 + c) * 0x9E37_79B9_7F4A_7C15L;
    mixed ^= mixed >>> 29;
    return mixed % 7 == 0 ? mixed | 0x7FF0_0000_7F80_0000L : mixed;
  }
}
