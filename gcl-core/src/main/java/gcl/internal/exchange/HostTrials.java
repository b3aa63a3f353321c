package gcl.internal.exchange;

import gcl.internal.plan.Copy;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.Plan;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The trials of routes on the host. */
final class HostTrials implements Tuner.Trials<RouteChoice, HostExecutor> {
  private static final long REWRITE_CHUNK = 1 << 16;

  private final MemorySegment[] fields;

  /**
   * These rewrite the cells that are sent with the values they have, as a solver's step would.
   * Unchanged cells would still be in the reader's cache.
   */
  private final Chunk[] rewrites;

  private final Function<RouteChoice, HostExecutor> connect;
  private final Consumer<HostExecutor> exchange;

  HostTrials(
      Plan plan,
      BoundFields fields,
      Function<RouteChoice, HostExecutor> connect,
      Consumer<HostExecutor> exchange) {
    List<Copy> inPlace =
        Stream.concat(
                plan.local().stream(), plan.remote().stream().flatMap(t -> t.outgoing().stream()))
            .map(Copy::source)
            .sorted(Comparator.comparingInt(CopyRegion::field))
            .map(sent -> new Copy(sent, sent))
            .toList();
    this.fields = fields.memory();
    this.rewrites = new ChunkCompiler(fields.signatures(), REWRITE_CHUNK).local(inPlace);
    this.connect = connect;
    this.exchange = exchange;
  }

  @Override
  public HostExecutor connect(RouteChoice choice) {
    return connect.apply(choice);
  }

  @Override
  public void run(HostExecutor executor) {
    exchange.accept(executor);
  }

  /** Makes the solver's next writes, since a route may leave their lines with another core. */
  @Override
  public void afterRun() {
    for (Chunk chunk : rewrites) {
      chunk.copy(fields, fields);
    }
  }

  @Override
  public void close(HostExecutor executor) {
    executor.close();
  }
}
