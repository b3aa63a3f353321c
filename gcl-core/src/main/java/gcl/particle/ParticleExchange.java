package gcl.particle;

import gcl.comm.Reduction;
import gcl.error.CommunicationException;
import gcl.halo.HaloExchange;
import gcl.internal.spi.RankLock;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Refreshes some attributes of the current ghosts, and its {@link #reverse} combines them into
 * their owners. It is planned anew by every {@link Particles#findGhosts}; a step then allocates
 * nothing.
 *
 * <p>It runs as a {@link HaloExchange} does, with the same routes, modes and contract: its calls
 * are collective, and all ranks use the same form.
 */
public final class ParticleExchange implements AutoCloseable {
  private final GhostExchange ghosts;
  private final Map<Reduction, ParticleExchange> reverses = new EnumMap<>(Reduction.class);

  /** Null unless this is a reverse. */
  private final @Nullable Reduction reduction;

  private boolean begun;

  ParticleExchange(GhostExchange ghosts, @Nullable Reduction reduction) {
    this.ghosts = ghosts;
    this.reduction = reduction;
  }

  /**
   * Plans the exchange of these attributes of one set of particles. Make it once: it also serves
   * the ghosts of every later {@link Particles#findGhosts}. Collective.
   */
  public static ParticleExchange plan(ParticleAttribute<?>... attributes) {
    List<ParticleAttribute<?>> all = List.of(attributes);
    return first(all).particles().plan(all, List.of());
  }

  /** Like {@link #plan(ParticleAttribute...)}, for attributes on one device. */
  public static ParticleExchange plan(DeviceAttribute... attributes) {
    List<DeviceAttribute> all = List.of(attributes);
    return first(all).attribute().particles().plan(List.of(), all);
  }

  /** Gives the ghosts their owners' values. Their positions keep their shifts. */
  public void exchange() {
    try (RankLock _ = ghosts.enter()) {
      halo().exchange();
      ghosts.shift();
    } catch (CommunicationException | Error e) {
      ghosts.fail(e);
      throw e;
    }
  }

  /**
   * Starts {@link #exchange} and returns, with no wait for any other rank. Until {@link #end}, the
   * owned particles' values may be read but not written, and the ghosts' are off limits.
   */
  public void begin() {
    try (RankLock _ = ghosts.enter()) {
      ghosts.begin(halo());
      begun = true;
    } catch (CommunicationException | Error e) {
      ghosts.fail(e);
      throw e;
    }
  }

  /** Completes what {@link #begin} started. */
  public void end() {
    try (RankLock _ = ghosts.enter()) {
      if (!begun) {
        ghosts.requirePlanned();
        throw new IllegalStateException(this + " has not begun; call begin() first");
      }
      begun = false;
      ghosts.end();
      ghosts.shift();
    } catch (CommunicationException | Error e) {
      ghosts.fail(e);
      throw e;
    }
  }

  /**
   * Returns the exchange that combines each ghost's values into its owner's, and leaves the ghosts
   * as they are. An owner takes the ghosts of its own rank first and then the others' by ascending
   * rank, so the same particles on the same process grid give the same bits in every run.
   *
   * <p>Between its {@code begin} and {@code end}, the ghosts' values may be read but not written,
   * and the owned particles' are off limits. Its first step after {@link Particles#findGhosts}
   * plans the way back, so even {@code begin} then waits for the other ranks. Closing either
   * exchange closes both.
   */
  public ParticleExchange reverse(Reduction reduction) {
    try (RankLock _ = ghosts.enter()) {
      if (this.reduction != null) {
        throw new IllegalStateException(this + " has no reverse; use the one that it came from");
      }
      if (ghosts.hasPositions()) {
        throw new IllegalArgumentException(
            this + " cannot accumulate positions, which are shifted; make one without them");
      }
      ParticleExchange known = reverses.get(reduction);
      if (known == null) {
        known = new ParticleExchange(ghosts, reduction);
        reverses.put(reduction, known);
      }
      return known;
    }
  }

  /** Combines the ghosts into their owners: short for {@code reverse(reduction).exchange()}. */
  public void accumulate(Reduction reduction) {
    reverse(reduction).exchange();
  }

  /** Returns one line that says which route the current ghosts take, and why. */
  public String describe() {
    return ghosts.describe();
  }

  /**
   * Closes the exchange, so that later calls of {@code findGhosts} do not plan it again. All ranks
   * must close it before the same {@code findGhosts}.
   *
   * @throws IllegalStateException if it has begun and not ended
   */
  @Override
  public void close() {
    try (RankLock _ = ghosts.enter()) {
      ghosts.close();
    }
  }

  @Override
  public String toString() {
    return ghosts + (reduction == null ? "" : " in reverse");
  }

  private static <T> T first(List<T> attributes) {
    if (attributes.isEmpty()) {
      throw new IllegalArgumentException("an exchange needs an attribute; name at least one");
    }
    return attributes.getFirst();
  }

  private HaloExchange halo() {
    return reduction == null ? ghosts.forward() : ghosts.reverse(reduction);
  }
}
