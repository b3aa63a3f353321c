package gcl.grid;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.geometry.Axis;
import gcl.geometry.Halo;
import gcl.internal.field.ElementIds;
import gcl.internal.field.GridState;
import gcl.internal.field.IndexLists;
import gcl.internal.field.IndexSpace;
import gcl.internal.os.Hash;
import gcl.internal.plan.PeerIndices;
import gcl.internal.runtime.GroupCommunicator;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * One rank's part of a set of elements with global ids, such as the cells or the vertices of an
 * unstructured mesh. It owns its fields and exchanges, and closing it closes them.
 *
 * <p>A field of a mesh has the one axis x, and <em>local</em> indices: first the owned elements,
 * from 0, and then a ghost for each needed id, both in the order in which they were given. A {@code
 * HaloExchange} of such fields fills the ghosts from their owners, and its reverse combines them
 * into their owners.
 */
public final class Mesh implements AutoCloseable {
  private final Grid grid;
  private final int owned;
  private final long[] ids;
  private final IdTable indices;

  private Mesh(
      GroupCommunicator communicator, long[] owned, long[] needed, List<PeerIndices> listings) {

    this.owned = owned.length;
    this.ids = Arrays.copyOf(owned, owned.length + needed.length);
    System.arraycopy(needed, 0, ids, owned.length, needed.length);
    this.indices = new IdTable(ids);
    var space =
        new IndexSpace.Elements(
            owned.length,
            IndexLists.link(communicator, identity(communicator), listings),
            Optional.of(ElementIds.agree(communicator, owned.length, n -> ids[n], 0)),
            Optional.empty());
    this.grid =
        new Grid(new GridState(communicator, space), Halo.NONE.with(Axis.X, 0, needed.length));
  }

  /**
   * Finds the owner of each needed id, with no rank holding all ids. Collective. The communicator
   * must stay open as long as the mesh, and the arrays are copied.
   *
   * @param owned this rank's ids, which may be any longs in any order, or none; 2<sup>28</sup> at
   *     most
   * @param needed the ids to have ghosts of, 2<sup>24</sup> at most. One may come several times, or
   *     be this rank's own, as for periodic images.
   * @throws IllegalArgumentException on all ranks, if an id has two owners, or is needed and has
   *     none
   */
  public static Mesh open(Communicator communicator, long[] owned, long[] needed) {
    var comm = GroupCommunicator.of(communicator);
    return comm.collective(
        "Mesh.open", () -> new Mesh(comm, owned, needed, Directory.listings(comm, owned, needed)));
  }

  /** Returns the ranks that share the mesh. */
  public Communicator communicator() {
    return grid.communicator();
  }

  /** Returns the number of owned elements, which is the index of the first ghost. */
  public int owned() {
    return owned;
  }

  /** Returns the number of ghosts. */
  public int ghosts() {
    return ids.length - owned;
  }

  /** Returns the number of both. */
  public int size() {
    return ids.length;
  }

  /** Returns the global id of an owned element or a ghost. */
  public long id(int index) {
    if (index < 0 || index >= ids.length) {
      throw new IndexOutOfBoundsException(
          "rank %d: the mesh has no index %d; its owned elements and ghosts are 0 to %d"
              .formatted(communicator().rank(), index, ids.length - 1));
    }
    return ids[index];
  }

  /** Returns whether this rank owns an id or has a ghost of it. */
  public boolean contains(long id) {
    return indices.find(id) != IdTable.ABSENT;
  }

  /**
   * Returns the local index of an id: the owned element's, or else its first ghost's. This is a
   * look-up in a hash table, so a solver translates its connectivity once.
   */
  public int index(long id) {
    int index = indices.find(id);
    if (index == IdTable.ABSENT) {
      throw new IllegalArgumentException(
          "rank %d has no element with id %d; name it among the needed ids"
              .formatted(communicator().rank(), id));
    }
    return index;
  }

  /**
   * Starts describing a field of any type, components and memory. This is not collective. Its halo
   * is the mesh's ghosts, and is not to be changed.
   */
  public FieldSpec field(String name) {
    return grid.field(name);
  }

  /** Allocates a field of zeros: short for {@code field(name).doubles()}. */
  public DoubleField doubles(String name) {
    return grid.doubles(name);
  }

  /** Allocates a field of zeros: short for {@code field(name).floats()}. */
  public FloatField floats(String name) {
    return grid.floats(name);
  }

  /**
   * Closes the mesh's exchanges and fields, with no wait for other ranks.
   *
   * @throws IllegalStateException if an exchange has begun and not ended
   */
  @Override
  public void close() {
    grid.close();
  }

  @Override
  public String toString() {
    return "mesh of %d owned elements and %d ghosts".formatted(owned, ghosts());
  }

  /** Returns words by which ranks that plan an exchange on different meshes notice. Collective. */
  private String identity(Communicator communicator) {
    long[] sums = {owned, ghosts(), Hash.mix(Arrays.hashCode(ids) + 31L * communicator.rank())};
    communicator.allReduce(Span.of(sums), Reduction.SUM);
    return "mesh #%08x of %d elements and %d ghosts".formatted((int) sums[2], sums[0], sums[1]);
  }
}
