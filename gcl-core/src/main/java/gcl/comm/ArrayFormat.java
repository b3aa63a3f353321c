package gcl.comm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import gcl.memory.ScalarType;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import java.util.function.IntFunction;

/** An array of primitives as its length in bytes and then its memory. */
record ArrayFormat<A>(ScalarType type, IntFunction<A> create, Function<A, MemorySegment> memory) {
  Codec<A> codec() {
    return Codec.of(this::write, this::read);
  }

  private void write(A array, DataOutput out) throws IOException {
    MemorySegment data = memory.apply(array);
    if (data.byteSize() > Integer.MAX_VALUE - 16) {
      throw new IOException("the array is over 2 GiB; send it as a span");
    }
    out.writeInt((int) data.byteSize());
    out.write(data.toArray(JAVA_BYTE));
  }

  private A read(DataInput in) throws IOException {
    int length = in.readInt();
    // The length may be another codec's data, so it must not decide what is allocated.
    if (length < 0
        || length % type.bytes() != 0
        || (in instanceof InputStream rest && length > rest.available())) {
      throw new IOException("it holds no array of " + type + "s");
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    A array = create.apply(length / type.bytes());
    memory.apply(array).copyFrom(MemorySegment.ofArray(bytes));
    return array;
  }
}
