package gcl.io;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Gets what one rank writes onto the disk. Left alone, the system would start only when asked at
 * the end, and the disk would idle while the rank packs. So a second thread asks along the way.
 */
final class Flusher {
  private static final long WORTH_FLUSHING = 4 << 20;

  private CompletableFuture<Void> early = CompletableFuture.completedFuture(null);
  private long unflushed;

  /** Takes note of a write. */
  void wrote(FileChannel channel, long bytes) {
    unflushed += bytes;
    if (unflushed >= WORTH_FLUSHING && early.isDone() && !early.isCompletedExceptionally()) {
      unflushed = 0;
      early =
          CompletableFuture.runAsync(
              () -> forceEarly(channel), Thread.ofPlatform().name("gcl-flush").daemon()::start);
    }
  }

  /**
   * Returns once all writes are on the disk. Linux tells of a lost write once, to either thread.
   */
  void finish(FileChannel channel) throws IOException {
    try {
      channel.force(false);
      early.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof UncheckedIOException failure) {
        throw new IOException(failure.getMessage(), failure);
      }
      throw e;
    } finally {
      early = CompletableFuture.completedFuture(null);
      unflushed = 0;
    }
  }

  private static void forceEarly(FileChannel channel) {
    try {
      channel.force(false);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
