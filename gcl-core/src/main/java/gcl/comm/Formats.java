package gcl.comm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import gcl.internal.os.Bytes;
import gcl.memory.ScalarType;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;

/** The codecs of arrays, lists and maps: a length, and then the elements. */
final class Formats {
  private Formats() {}

  static <A> Codec<A> array(
      ScalarType type, IntFunction<A> create, Function<A, MemorySegment> memory) {
    return Codec.of(
        (array, out) -> writeMemory(memory.apply(array), out),
        in -> {
          byte[] bytes = readMemory(in, type);
          A array = create.apply(bytes.length / type.bytes());
          memory.apply(array).copyFrom(MemorySegment.ofArray(bytes));
          return array;
        });
  }

  static <T> Codec<List<T>> list(Codec<T> elements) {
    return Codec.of(
        (list, out) -> {
          out.writeInt(list.size());
          for (T element : list) {
            elements.write(element, out);
          }
        },
        in -> {
          List<T> list = new ArrayList<>();
          for (int left = in.readInt(); left > 0; left--) {
            list.add(elements.read(in));
          }
          return Collections.unmodifiableList(list);
        });
  }

  static <K, V> Codec<Map<K, V>> map(Codec<K> keys, Codec<V> values) {
    return Codec.of(
        (map, out) -> {
          out.writeInt(map.size());
          for (Map.Entry<K, V> entry : map.entrySet()) {
            keys.write(entry.getKey(), out);
            values.write(entry.getValue(), out);
          }
        },
        in -> {
          Map<K, V> map = new LinkedHashMap<>();
          for (int left = in.readInt(); left > 0; left--) {
            map.put(keys.read(in), values.read(in));
          }
          return Collections.unmodifiableMap(map);
        });
  }

  private static void writeMemory(MemorySegment memory, DataOutput out) throws IOException {
    if (Integer.BYTES + memory.byteSize() > Bytes.LONGEST_ARRAY) {
      throw new IOException("the array is over 2 GiB; send it as a span");
    }
    out.writeInt((int) memory.byteSize());
    out.write(memory.toArray(JAVA_BYTE));
  }

  /** The length may be another codec's data, so it is checked before anything is allocated. */
  private static byte[] readMemory(DataInput in, ScalarType type) throws IOException {
    int length = in.readInt();
    boolean beyond = in instanceof InputStream rest && length > rest.available();
    if (length < 0 || length % type.bytes() != 0 || beyond) {
      throw new IOException("it holds no array of " + type + "s");
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return bytes;
  }
}
