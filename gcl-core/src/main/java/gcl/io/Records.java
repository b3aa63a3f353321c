package gcl.io;

import gcl.comm.Codec;
import gcl.error.FileException;
import gcl.io.cdf.Header;
import gcl.io.cdf.ValueType;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;

/**
 * The time axis of an output file. A reader takes only the records that the header counts, so a
 * record is counted after it is on the disk, and no longer counted before it is overwritten.
 */
final class Records {
  private final JointFile file;
  private final Verdict verdict;

  /** The time is the first value of a record. */
  private final long begin;

  private final long recordBytes;
  private long count;
  private double latest = Double.NEGATIVE_INFINITY;

  Records(JointFile file, Header header) {
    this.file = file;
    this.verdict = file.verdict;
    this.begin = header.recordsBegin();
    this.recordBytes = header.recordBytes();
    this.count = header.records();
  }

  long count() {
    return count;
  }

  /** Has {@code writing} write a record, given its distance from the first. Collective. */
  void append(double time, LongConsumer writing) {
    verdict.onAll(
        () -> {
          if (!Double.isFinite(time) || time <= latest) {
            throw new IllegalArgumentException(
                "the time %s cannot follow %s; give finite times that increase"
                    .formatted(time, count == 0 ? "the start" : latest));
          }
        });
    if (latest == Double.NEGATIVE_INFINITY) {
      count = verdict.fromFirst(() -> dropFrom(time), 0L, Codec.LONG);
    }
    try {
      writing.accept(count * recordBytes);
      verdict.onAll(() -> finish(time));
    } catch (FileException e) {
      // On a full disk, half a record would take the room that a last checkpoint needs.
      verdict.onFirst(() -> file.truncate(begin + count * recordBytes));
      throw e;
    }
    verdict.onFirst(() -> publish(count + 1));
    count++;
    latest = time;
  }

  private void finish(double time) throws IOException {
    if (file.comm.rank() == 0) {
      put(begin + count * recordBytes, Double.doubleToLongBits(time));
    }
    file.force();
  }

  /** Removes what an earlier run wrote from this time on, and returns the records that are left. */
  private long dropFrom(double time) throws IOException {
    long kept = 0;
    for (long dropped = count; kept < dropped; ) {
      long middle = (kept + dropped) >>> 1;
      if (Double.longBitsToDouble(get(begin + middle * recordBytes)) < time) {
        kept = middle + 1;
      } else {
        dropped = middle;
      }
    }
    if (kept < count) {
      publish(kept);
    }
    file.truncate(begin + kept * recordBytes);
    return kept;
  }

  private void publish(long records) throws IOException {
    put(Header.RECORDS_AT, records);
    file.force();
  }

  private long get(long position) throws IOException {
    var bytes = MemorySegment.ofArray(new byte[Long.BYTES]);
    file.read(position, bytes);
    return bytes.get(ValueType.EIGHT_BYTES, 0);
  }

  private void put(long position, long value) throws IOException {
    var bytes = MemorySegment.ofArray(new byte[Long.BYTES]);
    bytes.set(ValueType.EIGHT_BYTES, 0, value);
    file.write(position, bytes);
  }
}
