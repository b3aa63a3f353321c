package gcl.programs.commtest;

import gcl.comm.Codec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One way to fill the ghosts of all of a rank's tracers. */
interface TracerExchange {
  /** Exchanges every handler's tracers once. This is collective. */
  void step();

  /** Like {@link #step}, from and to the host's tracers even if it works on copies of them. */
  default void stepOnTracers() {
    step();
  }

  /** Rewrites at least the cells that the next step sends, as a solver would. */
  default void prepare(List<Tracers> tracers) {
    tracers.forEach(Tracers::rewriteSent);
  }

  /** Forgets the steps so far. */
  void resetStats();

  /** Returns the times and sizes of the {@code steps} steps since the last reset. */
  ExchangeStats stats(int steps);

  /** Returns one line on how the cells travel. */
  String describe();

  /** Tries the ways that it has, if several, and keeps the best. This is collective. */
  default void tune() {}

  /** The two ways to exchange halos, under the names that the C++ CommTest gives them. */
  enum Scheme {
    /** The library's. */
    GCL,
    /** The plain reference. */
    FORTRAN;

    /** Returns the name in files and in JSON. */
    String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * One rank's times and sizes of an exchange.
   *
   * @param seconds spent in each phase, over all timed steps and handlers
   * @param localBytes what one handler copies within the rank in one step
   * @param messages the bytes of each message that one handler sends to other ranks in one step
   */
  record ExchangeStats(Map<ExchangePhase, Double> seconds, long localBytes, List<Long> messages) {
    enum ExchangePhase {
      PACK,
      SEND,
      WAIT,
      UNPACK
    }

    static final Codec<ExchangeStats> CODEC = Codec.of(ExchangeStats::write, ExchangeStats::read);

    double seconds(ExchangePhase phase) {
      return seconds.getOrDefault(phase, 0.0);
    }

    private void write(DataOutput out) throws IOException {
      for (ExchangePhase phase : ExchangePhase.values()) {
        out.writeDouble(seconds(phase));
      }
      out.writeLong(localBytes);
      Codec.LONGS.write(messages.stream().mapToLong(Long::longValue).toArray(), out);
    }

    private static ExchangeStats read(DataInput in) throws IOException {
      var seconds = new EnumMap<ExchangePhase, Double>(ExchangePhase.class);
      for (ExchangePhase phase : ExchangePhase.values()) {
        seconds.put(phase, in.readDouble());
      }
      return new ExchangeStats(
          seconds, in.readLong(), Arrays.stream(Codec.LONGS.read(in)).boxed().toList());
    }
  }
}
