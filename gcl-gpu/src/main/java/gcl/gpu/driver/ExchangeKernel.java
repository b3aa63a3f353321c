package gcl.gpu.driver;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** The kernel of {@code exchange.cl}, with one table and the buffers that this names by slot. */
public interface ExchangeKernel {
  // The places of its arguments.
  int TABLE = 0;
  int STEP = 1;
  int RUN = 2;
  int TIMEOUT = 3;
  int FIRST_SLOT = 4;

  /** The buffers that one launch can use. */
  int SLOTS = 120;

  /** The most lanes to a group. */
  int LANES = 256;

  /** Returns {@code exchange.cl} or {@code exchange.ptx}. */
  static String text(String file) {
    try (InputStream in = Objects.requireNonNull(ExchangeKernel.class.getResourceAsStream(file))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Puts a buffer in a slot, for the launches that follow. */
  void set(int slot, Buffer buffer);

  /**
   * Queues a launch.
   *
   * @param groups the same at every launch
   * @param step the value that flags are raised to and awaited at
   * @param run the number of earlier launches
   */
  void launch(int groups, long step, long run);

  void close();
}
