package gcl.programs.commtest;

import gcl.comm.Codec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * One rank's account of an exchange.
 *
 * @param seconds spent in each phase, over all timed steps and handlers
 * @param localBytes what one handler copies within the rank in one step
 * @param messages the bytes of each message that one handler sends to other ranks in one step
 */
record ExchangeStats(Map<Phase, Double> seconds, long localBytes, List<Long> messages) {
  enum Phase {
    PACK,
    SEND,
    WAIT,
    UNPACK
  }

  static final Codec<ExchangeStats> CODEC = Codec.of(ExchangeStats::write, ExchangeStats::read);

  double seconds(Phase phase) {
    return seconds.getOrDefault(phase, 0.0);
  }

  private void write(DataOutput out) throws IOException {
    for (Phase phase : Phase.values()) {
      out.writeDouble(seconds(phase));
    }
    out.writeLong(localBytes);
    Codec.LONGS.write(messages.stream().mapToLong(Long::longValue).toArray(), out);
  }

  private static ExchangeStats read(DataInput in) throws IOException {
    var seconds = new EnumMap<Phase, Double>(Phase.class);
    for (Phase phase : Phase.values()) {
      seconds.put(phase, in.readDouble());
    }
    return new ExchangeStats(
        seconds, in.readLong(), Arrays.stream(Codec.LONGS.read(in)).boxed().toList());
  }
}
