package gcl.internal.os;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Heap that is kept back so that a job can end. A program may fill the heap with objects that
 * outlive its ranks, and the JVM can then neither report an error nor answer a signal.
 */
public final class HeapReserve {
  /** At least one region of the default collector, which gives memory out in no smaller pieces. */
  private static final int BYTES =
      Math.clamp(Runtime.getRuntime().maxMemory() / 1024, 2 << 20, 64 << 20);

  private static final FileOutputStream STANDARD_ERROR = new FileOutputStream(FileDescriptor.err);
  private static final byte[] LAST_RESORT =
      "gcl: OutOfMemoryError: the Java heap is full; raise -Xmx, or keep fewer objects\n"
          .getBytes(US_ASCII);

  private static volatile byte @Nullable [] reserve;

  private HeapReserve() {}

  /** Sets the reserve aside, as a job starts. */
  public static void keep() {
    if (reserve == null) {
      reserve = new byte[BYTES];
      // A class that fails to load into a full heap is lost for good, and reports need these.
      var _ = new Throwable().getStackTrace();
    }
  }

  /** Gives it up, as a job fails. */
  public static void release() {
    reserve = null;
  }

  /** Ends the process with no allocation, if even the reserve was not enough. Never returns. */
  public static Error halt(OutOfMemoryError cause) {
    try {
      STANDARD_ERROR.write(LAST_RESORT);
    } catch (IOException _) {
      // The status still tells.
    } finally {
      Runtime.getRuntime().halt(Failure.WHILE_RUNNING);
    }
    return cause;
  }
}
