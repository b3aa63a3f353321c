package gcl.stencil;

import gcl.grid.GridField;
import gcl.internal.field.GridAccess;
import gcl.stencil.internal.run.Action;
import gcl.stencil.internal.run.SequenceRunner;
import java.util.List;
import java.util.stream.Stream;

/**
 * Stencils and swaps that run as a whole. The owned cells get the same bits as if they were called
 * one by one. Where it is faster, a sequence merges or skips exchanges, runs several stencils in
 * one pass over memory, and uses deep halos.
 *
 * {@snippet :
 * Sequence.of(relax).thenSwap(u, next).repeat(steps);
 * }
 *
 * <p>Its list of actions is immutable: {@link #then} and {@link #thenSwap} return a longer copy.
 * One thread at a time may use it.
 */
public final class Sequence {
  private final List<Action> actions;
  private final SequenceRunner runner;

  private Sequence(Stream<Action> actions) {
    this.actions = actions.toList();
    runner = new SequenceRunner(this.actions);
  }

  /** Starts a sequence with these stencils, whose grids share one communicator. */
  public static Sequence of(Stencil first, Stencil... more) {
    return of(Stream.concat(Stream.of(first), Stream.of(more)).toList());
  }

  /** Starts a sequence with a list of one or more stencils. */
  public static Sequence of(List<Stencil> stencils) {
    if (stencils.isEmpty()) {
      throw new IllegalArgumentException("a sequence cannot be empty; give it a stencil");
    }
    return new Sequence(stencils.stream().map(stencil -> new Action.Apply(stencil.cache)));
  }

  /** Returns a copy with one more stencil. */
  public Sequence then(Stencil stencil) {
    return with(new Action.Apply(stencil.cache));
  }

  /** Returns a copy that ends with a {@link GridField#swap} of two fields. */
  public Sequence thenSwap(GridField one, GridField other) {
    GridAccess.storage(one).requireSwappable(GridAccess.storage(other));
    return with(new Action.Swap(one, other));
  }

  /** Runs it once. Collective. */
  public void run() {
    repeat(1);
  }

  /**
   * Runs the sequence {@code times} times. Collective; all ranks pass the same count. Captured
   * variables and arrays are read once, at the start. Afterwards the values of ghosts are
   * unspecified, except beyond a wall.
   */
  public void repeat(int times) {
    if (times < 0) {
      throw new IllegalArgumentException(
          "a sequence cannot run %d times; give 0 or more".formatted(times));
    }
    runner.repeat(times);
  }

  /** Waits until the vector code is in use. See {@link Stencil#warmUp}. */
  public void warmUp() {
    runner.warmUp();
  }

  /** Returns a few lines on its exchanges, its passes over memory and its deep halos. */
  public String describe() {
    return runner.describe();
  }

  private Sequence with(Action action) {
    return new Sequence(Stream.concat(actions.stream(), Stream.of(action)));
  }
}
