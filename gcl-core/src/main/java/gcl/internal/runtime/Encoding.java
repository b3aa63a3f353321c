package gcl.internal.runtime;

import gcl.comm.Codec;
import gcl.internal.os.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** Runs codecs, and blames one that does not read what was written. */
final class Encoding {
  private Encoding() {}

  static byte[] room(long bytes) {
    if (bytes > Bytes.LONGEST_ARRAY) {
      throw new IllegalArgumentException(
          "one call has %d bytes for a codec, whose limit is 2 GiB; use spans".formatted(bytes));
    }
    return new byte[(int) bytes];
  }

  static <T> byte[] encode(T value, Codec<T> codec) {
    var bytes = new ByteArrayOutputStream();
    try {
      codec.write(value, new DataOutputStream(bytes));
    } catch (IOException e) {
      throw new IllegalArgumentException("the codec cannot write a value: " + e.getMessage(), e);
    }
    return bytes.toByteArray();
  }

  static <T> T decode(byte[] bytes, Codec<T> codec) {
    return decode(bytes, 0, bytes.length, codec);
  }

  static <T> T decode(byte[] bytes, int from, int to, Codec<T> codec) {
    var in = new ByteArrayInputStream(bytes, from, to - from);
    try {
      T value = codec.read(new DataInputStream(in));
      if (in.available() > 0) {
        throw new IOException(in.available() + " are left over");
      }
      return value;
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "the codec cannot read a value of %d bytes (%s); use the same codec on both sides"
              .formatted(to - from, e.getMessage() == null ? "it wants more" : e.getMessage()),
          e);
    }
  }
}
