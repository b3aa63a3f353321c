package gcl.internal.exchange;

import gcl.internal.plan.Copy;
import gcl.internal.plan.Plan;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Rewrites the cells that a plan sends with the values they have. That leaves the caches as a
 * solver's step would, which a timing needs: unchanged cells would still be in the reader's cache.
 */
public final class Rehearsal {
  private static final long CHUNK_BYTES = 1 << 16;

  private final BoundFields binding;
  private final Chunk[] chunks;

  public Rehearsal(Plan plan, BoundFields binding) {
    List<Copy> inPlace =
        Stream.concat(
                plan.local().stream(), plan.remote().stream().flatMap(t -> t.outgoing().stream()))
            .sorted(Comparator.comparingInt(Copy::field))
            .map(copy -> new Copy(copy.source(), copy.source()))
            .toList();
    this.binding = binding;
    this.chunks =
        new ChunkCompiler(binding, CHUNK_BYTES)
            .direct(inPlace, binding.signatures(), binding.signatures());
  }

  /** Rewrites the cells. */
  public void run() {
    for (Chunk chunk : chunks) {
      chunk.copy(binding.memory(), binding.memory());
    }
  }
}
