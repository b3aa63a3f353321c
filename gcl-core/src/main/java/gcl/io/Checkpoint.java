package gcl.io;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.error.FileException;
import gcl.grid.DistributedField;
import gcl.internal.field.GridAccess;
import gcl.internal.netcdf.Header;
import gcl.internal.netcdf.PartialCrc;
import gcl.internal.netcdf.Variable;
import gcl.internal.os.FileKind;
import gcl.internal.os.Resources;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.tile.FieldTile;
import gcl.internal.tile.IdOrder;
import gcl.particle.ParticleSnapshot;
import gcl.particle.Particles;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A solver's state in one NetCDF file, from which a run restarts on any number of ranks. Its bytes
 * depend on the state alone.
 *
 * {@snippet :
 * Checkpoint.write(path, Metadata.of("step", step).with("time", time), h, u, v);
 *
 * try (Checkpoint saved = Checkpoint.open(comm, path)) {
 *   saved.restore(h, u, v);
 *   step = saved.metadata().getInt("step");
 * }
 * }
 */
public final class Checkpoint implements AutoCloseable {
  private record Named(String ofField, FieldTile tile) {
    String name() {
      return tile.name(ofField);
    }
  }

  private final CollectiveFile file;
  private final Header header;

  private Checkpoint(CollectiveFile file) {
    this.file = file;
    this.header = file.openToRead();
    file.errors.onFirst(() -> CheckpointFormat.requireSealed(header, file));
    verify();
  }

  /**
   * Saves fields under their own names, with the solver's scalars. Collective over the fields'
   * ranks. When it returns the checkpoint is on the disk; until then, and if it fails or the job is
   * killed, the path names the previous one.
   *
   * @throws IllegalArgumentException if the path has a file that is no checkpoint, or another
   *     writer
   */
  public static void write(Path path, Metadata scalars, DistributedField... fields) {
    write(path, scalars, List.of(), named(fields));
  }

  /** Saves fields under other names. */
  public static void write(
      Path path, Metadata scalars, Map<String, ? extends DistributedField> fields) {
    write(path, scalars, List.of(), named(fields));
  }

  /**
   * Saves sets of particles under these names, with all their attributes, and any fields. Ghosts
   * are not saved, and nor is what only a device holds of an attribute.
   */
  public static void write(
      Path path, Metadata scalars, Map<String, Particles> particles, DistributedField... fields) {
    List<SavedParticles> sets =
        new TreeMap<>(particles)
            .entrySet().stream()
                .map(set -> new SavedParticles(set.getKey(), set.getValue()))
                .toList();
    write(path, scalars, sets, named(fields));
  }

  /** Returns whether there is a file to restart from, as rank 0 sees it. Collective. */
  public static boolean exists(Communicator comm, Path path) {
    return CollectiveFile.exists(comm, path);
  }

  /**
   * Opens a checkpoint, and checks all of it against its checksums. Collective.
   *
   * @throws IllegalArgumentException if it is missing, truncated, corrupted or of a newer format
   */
  public static Checkpoint open(Communicator comm, Path path) {
    return CollectiveFile.handTo(comm, path, "read checkpoint", Checkpoint::new);
  }

  /** Returns the scalars that were saved. */
  public Metadata metadata() {
    return CheckpointFormat.scalars(header);
  }

  /**
   * Returns the names of the fields that were saved. Tile N of a {@code BlockField} is {@code
   * NAME_tileN}, and an attribute of particles is {@code NAME_ATTRIBUTE}.
   */
  public List<String> names() {
    return header.variables().stream()
        .map(Variable::name)
        .filter(name -> !name.startsWith(Schema.IDS_PREFIX))
        .toList();
  }

  /**
   * Fills the owned cells of fields from those saved under their names. Layouts, halos and
   * decompositions may differ from the writer's. Collective.
   *
   * @throws IllegalArgumentException before any field is changed, if one was not saved, or with
   *     another type, size or staggering, or for other ids
   */
  public void restore(DistributedField... fields) {
    file.run(() -> restore(named(fields)));
  }

  /**
   * Is like {@link #restore(DistributedField...)}, but gives the name that each field was saved
   * under.
   */
  public void restore(Map<String, ? extends DistributedField> fields) {
    file.run(() -> restore(named(fields)));
  }

  /**
   * Replaces all particles with those saved under a name, each on the rank that owns its position.
   * A rank that saved its particles just after {@link Particles#migrate}, and has the same
   * subdomain now, gets them back in their order. Collective.
   *
   * @throws IllegalArgumentException before any particle is changed, if one of their attributes was
   *     not saved, or with another type or size, or if a saved position lies outside the box
   */
  public void restore(String name, Particles particles) {
    var saved = new SavedParticles(name, particles);
    file.run(
        () -> {
          Agreement.require(file.comm, List.of("the particles " + name));
          int count = file.errors.fromEach(() -> count(saved));
          saved.restore(file.errors, count, fields -> restore(named(fields)));
        });
  }

  /** Closes the file, with no wait for other ranks. */
  @Override
  public void close() {
    file.close();
  }

  private static void write(
      Path path, Metadata scalars, List<SavedParticles> particles, List<Named> fields) {
    if (fields.isEmpty() && particles.isEmpty()) {
      throw new IllegalArgumentException("a checkpoint needs a field; give at least one");
    }
    Communicator comm =
        fields.isEmpty()
            ? particles.getFirst().particles().communicator()
            : GridAccess.communicator(fields.getFirst().tile.field());
    CollectiveFile.use(
        comm,
        path,
        "write checkpoint",
        file -> {
          var facts = new ArrayList<>(facts(fields));
          facts.add("the particles " + particles.stream().map(SavedParticles::name).toList());
          scalars.attributes.forEach(each -> facts.add(each.toString()));
          Agreement.require(comm, facts);
          flushOutputs(file.comm);
          var snapshots = new Resources();
          try {
            List<Named> all = new ArrayList<>(fields);
            all.addAll(idsOf(fields));
            Metadata counts = Metadata.NONE;
            for (SavedParticles set : particles) {
              long count = set.particles().globalCount();
              counts = counts.with(set.countName(), count);
              all.addAll(count == 0 ? List.of() : attributes(set, snapshots));
            }
            Metadata ofParticles = counts;
            Header draft = file.errors.fromEach(() -> layOut(comm, scalars, ofParticles, all));
            file.claim(FileKind.CHECKPOINT);
            file.replace(() -> fill(file, draft, all), () -> {});
          } finally {
            snapshots.close();
          }
        });
  }

  /** Returns the ids of each mesh that the fields lie on, under the name of its dimension. */
  private static Collection<Named> idsOf(List<Named> fields) {
    Map<String, Named> ids = new TreeMap<>();
    for (Named field : fields) {
      field
          .tile
          .ids()
          .map(Schema::dimension)
          .ifPresent(
              name ->
                  ids.computeIfAbsent(
                      name, _ -> new Named(name, FieldTile.of(IdOrder.ids(field.tile.anyPart())))));
    }
    return ids.values();
  }

  private static List<Named> attributes(SavedParticles set, Resources snapshots) {
    ParticleSnapshot now = set.particles().snapshot();
    snapshots.add(now::close);
    return set.particles().attributes().stream()
        .map(each -> new Named(set.variableName(each), FieldTile.of(now.field(each))))
        .toList();
  }

  private int count(SavedParticles saved) {
    file.requireOpen();
    var attributes = new Metadata(header.attributes());
    if (!attributes.contains(saved.countName())) {
      throw new IllegalArgumentException(
          "it has no particles named \"%s\"; give the name that they were saved under"
              .formatted(saved.name()));
    }
    return attributes.getInt(saved.countName());
  }

  /** A restart from a checkpoint must find all earlier records of the output. Collective. */
  private static void flushOutputs(GroupCommunicator comm) {
    Optional<String> failure = Optional.empty();
    try {
      comm.context().flushDeferredWrites();
    } catch (FileException e) { // which only the ranks of that output see
      failure =
          Optional.of("no checkpoint is written after a record that is lost: " + e.getMessage());
    }
    Agreement.settle(comm, failure, FileException::new);
  }

  private static Header layOut(
      Communicator comm, Metadata scalars, Metadata particleCounts, List<Named> fields) {
    var schema = new Schema();
    List<Variable> variables = new ArrayList<>();
    for (Named each : fields) {
      Schema.requireStorable(comm, each.tile);
      variables.add(schema.variable(each.name(), each.tile));
    }
    return CheckpointFormat.layOut(scalars, particleCounts, variables);
  }

  private static void fill(CollectiveFile file, Header draft, List<Named> fields) {
    int[] shares = new int[fields.size()];
    try (var writer = new FieldWriter(file)) {
      for (int n = 0; n < shares.length; n++) {
        Variable variable = draft.variables().get(n);
        var crc = new PartialCrc(variable.end());
        writer.write(StoredField.verbatim(fields.get(n).tile, variable), 0, crc::add);
        shares[n] = crc.share();
      }
    }
    int[] crcs = joined(file.comm, shares);
    file.errors.onFirst(
        () -> file.write(0, MemorySegment.ofArray(CheckpointFormat.seal(draft, crcs).encode())));
  }

  private void verify() {
    List<Variable> variables = header.variables();
    int[] shares = new int[variables.size()];
    try (var reader = new AggregatedReader(file)) {
      file.errors.onAll(
          () -> {
            for (int n = 0; n < shares.length; n++) {
              Variable variable = variables.get(n);
              var crc = new PartialCrc(variable.end());
              reader.scan(new FileDomains.Range(variable.begin(), variable.end()), crc::add);
              shares[n] = crc.share();
            }
          });
    }
    requireSums(variables, shares, "is corrupted");
  }

  private void restore(List<Named> fields) {
    Agreement.require(file.comm, facts(fields));
    List<Variable> variables =
        file.errors.fromEach(() -> fields.stream().map(this::variable).toList());
    int[] shares = new int[fields.size()];
    try (var reader = new AggregatedReader(file)) {
      for (int n = 0; n < shares.length; n++) {
        Variable variable = variables.get(n);
        var crc = new PartialCrc(variable.end());
        PlainFields.update(
            fields.get(n).tile,
            field ->
                new FieldFiller(field, 0, ValueDecoder.verbatim(variable))
                    .fill(consumer -> reader.read(variable, field, crc::add, consumer)));
        shares[n] = crc.share();
      }
    }
    requireSums(variables, shares, "has changed since it was opened, which spoils the fields");
  }

  private Variable variable(Named wanted) {
    file.requireOpen();
    FieldFiller.requireFillable(file.comm, wanted.tile);
    Variable variable = header.require(wanted.name());
    Schema.requireFit(variable, wanted.tile);
    int tiles = wanted.tile.blocks().tiles().size();
    String beyond = new FieldTile(wanted.tile.field(), tiles).name(wanted.ofField);
    if (tiles > 1 && header.variable(beyond).isPresent()) {
      throw new IllegalArgumentException(
          "it has \"%s\" but the field has %d tiles; use a field of the grid that was saved"
              .formatted(beyond, tiles));
    }
    return variable;
  }

  private void requireSums(List<Variable> variables, int[] shares, String otherwise) {
    int[] crcs = joined(file.comm, shares);
    file.errors.onAll(
        () -> {
          for (int n = 0; n < crcs.length; n++) {
            if (crcs[n] != CheckpointFormat.crc(variables.get(n))) {
              throw new IllegalArgumentException(
                  "it %s: \"%s\" does not match its checksum; use another copy of it"
                      .formatted(otherwise, variables.get(n).name()));
            }
          }
        });
  }

  private static int[] joined(Communicator comm, int[] shares) {
    return comm.allReduce(
        shares, (a, b) -> IntStream.range(0, a.length).map(n -> a[n] ^ b[n]).toArray(), Codec.INTS);
  }

  private static List<String> facts(List<Named> fields) {
    return fields.stream().map(each -> Schema.fact(each.name(), each.tile)).toList();
  }

  private static List<Named> named(DistributedField... fields) {
    return sorted(Arrays.stream(fields).flatMap(field -> tiles(field.name(), field)));
  }

  private static List<Named> named(Map<String, ? extends DistributedField> fields) {
    return sorted(fields.entrySet().stream().flatMap(e -> tiles(e.getKey(), e.getValue())));
  }

  private static Stream<Named> tiles(String name, DistributedField field) {
    return FieldTile.allOf(field).stream().map(tile -> new Named(name, tile));
  }

  /** A map's order may differ from one process to the next. */
  private static List<Named> sorted(Stream<Named> fields) {
    return fields.sorted(Comparator.comparing(Named::name)).toList();
  }
}
