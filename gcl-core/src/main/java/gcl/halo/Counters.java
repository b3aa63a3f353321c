package gcl.halo;

import gcl.internal.exchange.Exchange;
import gcl.internal.exchange.ExchangePlan;
import gcl.internal.plan.Copy;
import gcl.internal.plan.Plan;
import gcl.internal.trace.RankTimes;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** What an exchange has done on one rank. A {@link Summary} compares its times over all ranks. */
public final class Counters {
  private final RankTimes times;
  private final long bytesSent;
  private final long bytesReceived;
  private final long bytesLocal;
  private final long messagesSent;

  /** Reads an exchange, given the sizes of the messages that it sends in a step. */
  Counters(Exchange exchange, Collection<Long> messages) {
    ExchangePlan sizes = exchange.plan();
    Plan plan = sizes.plan();
    List<Copy> local =
        Stream.concat(plan.local().stream(), plan.stages().stream().flatMap(List::stream))
            .filter(copy -> !copy.combines())
            .toList();
    times = exchange.times();
    long steps = times.steps();
    bytesSent = steps * messages.stream().mapToLong(Long::longValue).sum();
    bytesReceived =
        steps * plan.remote().stream().mapToLong(t -> sizes.bytesInto(t.incoming())).sum();
    bytesLocal = steps * sizes.bytesInto(local);
    messagesSent = steps * messages.size();
  }

  /** Returns the number of steps completed. */
  public long steps() {
    return times.steps();
  }

  /** Returns the time spent copying into buffers. */
  public Duration pack() {
    return Duration.ofNanos(times.pack());
  }

  /** Returns the time spent handing messages to the transport. */
  public Duration send() {
    return Duration.ofNanos(times.send());
  }

  /** Returns the time spent waiting for neighbours. */
  public Duration waiting() {
    return Duration.ofNanos(times.waiting());
  }

  /** Returns the time spent filling ghosts, from buffers or straight from fields. */
  public Duration unpack() {
    return Duration.ofNanos(times.unpack());
  }

  /** Returns the size of the cells that went to other ranks. */
  public long bytesSent() {
    return bytesSent;
  }

  /** Returns the size of the cells that came from other ranks. */
  public long bytesReceived() {
    return bytesReceived;
  }

  /** Returns the size of the cells that wrapped around within the rank. */
  public long bytesLocal() {
    return bytesLocal;
  }

  /** Returns one for each step and each rank that got cells, whatever the route. */
  public long messagesSent() {
    return messagesSent;
  }

  @Override
  public String toString() {
    return ("%d steps: pack %s, send %s, waiting %s, unpack %s; %d bytes sent in %d messages, %d"
            + " received, %d local")
        .formatted(
            steps(),
            pack(),
            send(),
            waiting(),
            unpack(),
            bytesSent,
            messagesSent,
            bytesReceived,
            bytesLocal);
  }
}
