package gcl.io;

import static java.nio.file.StandardOpenOption.WRITE;

import gcl.comm.Codec;
import gcl.error.FileException;
import gcl.internal.netcdf.Format;
import gcl.internal.netcdf.Header;
import gcl.io.CollectiveErrors.Step;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.LongConsumer;

/**
 * The time axis of an output file. A reader takes only the records that the header counts, so a
 * record is counted after it is on the disk, and no longer counted before it is overwritten. The
 * records that a restart supersedes are first copied to a file of their own.
 */
final class Records {
  /** Records are copied in steps of this size, so that no rank's wait runs into its time-out. */
  private static final long COPY_STEP = 256 << 20;

  private final CollectiveFile file;
  private final CollectiveErrors errors;

  private final Format format;

  /** The time is the first value of a record. */
  private final long begin;

  private final long recordBytes;

  /** Is present if records are written behind the solver. */
  private final Optional<WriteSchedule.Deferred> deferred;

  private Optional<BackgroundWrite> unfinished = Optional.empty();

  /** With the unfinished one. */
  private long count;

  private double beforeLatest;
  private double latest = Double.NEGATIVE_INFINITY;

  Records(CollectiveFile file, Header header, Optional<WriteSchedule.Deferred> deferred) {
    this.deferred = deferred;
    this.file = file;
    this.errors = file.errors;
    this.format = header.format();
    this.begin = header.recordsBegin();
    this.recordBytes = header.recordBytes();
    this.count = header.records();
  }

  long count() {
    return count;
  }

  /**
   * Has {@code writing} write a record or schedule that, given its distance from the first.
   * Collective, and follows a {@link #flush}.
   */
  void append(double time, LongConsumer writing) {
    errors.onAll(
        () -> {
          if (!Double.isFinite(time) || time <= latest) {
            throw new IllegalArgumentException(
                "the time %s cannot follow %s; give finite times that increase"
                    .formatted(time, latest == Double.NEGATIVE_INFINITY ? "the start" : latest));
          }
          if (count == format.mostRecords()) {
            throw new IllegalArgumentException(
                "it has %d records, and can count no more; go on in another file".formatted(count));
          }
        });
    errors.onFirst(this::requireUnchanged);
    if (latest == Double.NEGATIVE_INFINITY) {
      supersedeFrom(time);
    }
    long record = count;
    try {
      deferred.ifPresent(WriteSchedule.Deferred::clear);
      writing.accept(record * recordBytes);
      errors.onAll(deferred.isEmpty() ? () -> finish(record, time) : () -> {});
    } catch (FileException | IllegalArgumentException e) {
      // On a full disk, half a record would take the room that a last checkpoint needs.
      errors.onFirst(() -> truncate(record));
      throw e;
    }
    if (deferred.isEmpty()) {
      errors.onFirst(() -> publish(record + 1));
    } else {
      Step scheduled =
          () -> {
            deferred.orElseThrow().write();
            finish(record, time);
          };
      unfinished =
          Optional.of(
              new BackgroundWrite(
                  file, scheduled, () -> publish(record + 1), () -> truncate(record)));
    }
    count++;
    beforeLatest = latest;
    latest = time;
  }

  /** Waits for a record that is being written behind the solver, and throws if that has failed. */
  void flush() {
    Optional<BackgroundWrite> last = unfinished;
    unfinished = Optional.empty();
    Optional<RuntimeException> failure = last.flatMap(BackgroundWrite::await);
    if (failure.isPresent()) {
      count--;
      latest = beforeLatest;
      throw failure.get();
    }
  }

  private void truncate(long records) throws IOException {
    file.truncate(begin + records * recordBytes);
  }

  private void finish(long record, double time) throws IOException {
    if (file.comm.rank() == 0) {
      byte[] bytes = ByteBuffer.allocate(Double.BYTES).putDouble(time).array();
      file.write(begin + record * recordBytes, MemorySegment.ofArray(bytes));
    }
    file.force();
  }

  /** Notices a writer that the lock has not kept out, and a call that rank 0 alone has finished. */
  private void requireUnchanged() throws IOException {
    byte[] stored = format.encodeSize(0);
    file.read(Header.RECORDS_AT, MemorySegment.ofArray(stored));
    long counted = format.decodeSize(ByteBuffer.wrap(stored));
    if (counted != count) {
      throw new IllegalStateException(
          ("it has %d records where this writer knows of %d; let no other program write it, and open"
                  + " it again with resume()")
              .formatted(counted, count));
    }
  }

  /** Moves what an earlier run wrote from this time on to a file beside this one. Collective. */
  private void supersedeFrom(double time) {
    long kept = errors.fromFirst(() -> recordsBefore(time), 0L, Codec.LONG);
    if (kept < count) {
      try {
        copyFrom(kept);
      } finally {
        if (file.comm.rank() == 0) {
          file.destination().discardDraft();
        }
      }
      errors.onFirst(() -> publish(kept));
      count = kept;
    }
    errors.onFirst(() -> truncate(count));
  }

  private long recordsBefore(double time) throws IOException {
    long before = 0;
    for (long after = count; before < after; ) {
      long middle = (before + after) >>> 1;
      if (time(middle) < time) {
        before = middle + 1;
      } else {
        after = middle;
      }
    }
    return before;
  }

  /** The copy has this file's header, coordinates and constants, so it opens as this file does. */
  private void copyFrom(long first) {
    Path draft = file.newDraft();
    copy(0, begin, draft);
    copy(begin + first * recordBytes, (count - first) * recordBytes, draft);
    errors.onFirst(
        () -> {
          try (FileChannel copy = FileChannel.open(draft, WRITE)) {
            copy.write(ByteBuffer.wrap(format.encodeSize(count - first)), Header.RECORDS_AT);
            copy.force(false);
          }
          Path kept = file.destination().keepDraftAsSuperseded();
          String which =
              count - first == 1
                  ? "its record of time %s is".formatted(time(first))
                  : "its %d records of times %s to %s are"
                      .formatted(count - first, time(first), time(count - 1));
          System.err.println(
              "gcl: this run supersedes the end of %s; %s kept in %s"
                  .formatted(file.path, which, kept));
        });
  }

  private void copy(long position, long bytes, Path draft) {
    for (long done = 0; done < bytes; done += COPY_STEP) {
      long from = position + done;
      long length = Math.min(COPY_STEP, bytes - done);
      errors.onFirst(
          () -> {
            try (FileChannel copy = FileChannel.open(draft, WRITE)) {
              file.copy(from, length, copy.position(copy.size()));
            }
          });
    }
  }

  private double time(long record) throws IOException {
    byte[] bytes = new byte[Double.BYTES];
    file.read(begin + record * recordBytes, MemorySegment.ofArray(bytes));
    return ByteBuffer.wrap(bytes).getDouble();
  }

  private void publish(long records) throws IOException {
    file.write(Header.RECORDS_AT, MemorySegment.ofArray(format.encodeSize(records)));
    file.force();
  }
}
