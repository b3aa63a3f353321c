package gcl.make;

import static java.lang.invoke.MethodType.methodType;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.geometry.Split;
import gcl.memory.Layout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.List;
import java.util.Set;

/**
 * Calls the constructors that {@code gcl.geometry} and {@code gcl.memory} could only share with
 * other packages by promising them to everybody.
 */
public final class Make {
  private static final MethodHandle SPLIT;
  private static final MethodHandle EVEN_SPLIT;
  private static final MethodHandle DECOMPOSITION;
  private static final MethodHandle STAGGERED;
  private static final MethodHandle LAYOUT;

  static {
    try {
      Lookup geometry = MethodHandles.privateLookupIn(Split.class, MethodHandles.lookup());
      Lookup memory = MethodHandles.privateLookupIn(Layout.class, MethodHandles.lookup());
      SPLIT = geometry.findStatic(Split.class, "of", methodType(Split.class, int[].class));
      EVEN_SPLIT =
          geometry.findStatic(Split.class, "even", methodType(Split.class, int.class, int.class));
      DECOMPOSITION =
          geometry.findConstructor(
              Decomposition.class, methodType(void.class, List.class, Set.class));
      STAGGERED =
          geometry.findVirtual(
              Decomposition.class, "staggered", methodType(Decomposition.class, Set.class));
      LAYOUT =
          memory.findConstructor(
              Layout.class,
              methodType(
                  void.class, Box.class, Halo.class, Halo.class, List.class, Set.class, int.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("a value lacks a member that the library reaches for", e);
    }
  }

  private Make() {}

  /** Returns parts of these sizes, of which some may be 0. */
  public static Split split(int... sizes) {
    try {
      return (Split) SPLIT.invokeExact(sizes);
    } catch (Throwable t) {
      throw unchecked(t);
    }
  }

  /** Returns parts that differ by one cell at most. */
  public static Split evenSplit(int cells, int parts) {
    try {
      return (Split) EVEN_SPLIT.invokeExact(cells, parts);
    } catch (Throwable t) {
      throw unchecked(t);
    }
  }

  /** Returns a grid with as many axes as there are splits. */
  public static Decomposition decomposition(List<Split> splits, Set<Axis> periodic) {
    try {
      return (Decomposition) DECOMPOSITION.invokeExact(splits, periodic);
    } catch (Throwable t) {
      throw unchecked(t);
    }
  }

  /** Returns who owns the points that lie between the cells along these axes. */
  public static Decomposition staggered(Decomposition cells, Set<Axis> axes) {
    try {
      return (Decomposition) STAGGERED.invokeExact(cells, axes);
    } catch (Throwable t) {
      throw unchecked(t);
    }
  }

  /** Returns the layout of a field with these axes, fastest first. */
  public static Layout layout(
      Box owned, Halo halo, Halo padding, List<Axis> axes, Set<Axis> staggered, int components) {
    try {
      return (Layout) LAYOUT.invokeExact(owned, halo, padding, axes, staggered, components);
    } catch (Throwable t) {
      throw unchecked(t);
    }
  }

  private static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return (RuntimeException) thrown;
  }
}
