package gcl.halo;

import gcl.halo.Owners.Ghost;
import gcl.internal.exchange.Inspector;
import gcl.internal.field.FieldSignature;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridState;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.Plan;
import gcl.internal.runtime.CallChecks;
import gcl.internal.runtime.Group;
import gcl.internal.runtime.Replies;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The checking mode of one exchange. As a step begins, it tells each neighbour which call this is
 * and what the owned cells hold, copies the fields, and poisons the ghosts in flight. As the step
 * ends, it compares the fields with their copies, and poisons the ghosts that are left stale.
 */
final class Inspection implements Inspector {
  private static final int NAMES_SHOWN = 3;

  private final CallChecks notes;
  private final int count;
  private final boolean reversed;
  private final Coverage coverage;
  private final long plannedAt;
  private final Replies replies = new Replies();
  private List<FieldStorage> fields = List.of();
  private List<Image> copies = List.of();
  private long[] ownValues = {};

  private Inspection(CallChecks notes, int count, boolean reversed, Coverage coverage) {
    this.notes = notes;
    this.count = count;
    this.reversed = reversed;
    this.coverage = coverage;
    this.plannedAt = notes.calls();
  }

  /**
   * Returns the inspection of an exchange if the checking mode is on. Collective.
   *
   * @param count how many of the blueprint's fields are the solver's
   */
  static Optional<Inspector> of(ExchangePlan exchangePlan, int count, boolean reversed) {
    GridState gridState = exchangePlan.gridState();
    return Group.of(gridState.communicator())
        .notes()
        .map(
            notes -> {
              List<FieldSignature> signatures =
                  exchangePlan.fields().stream().limit(count).map(FieldStorage::signature).toList();
              Plan plan = exchangePlan.unwrapped().get();
              Coverage coverage =
                  reversed
                      ? Coverage.reverse(gridState, signatures, plan)
                      : Coverage.forward(gridState, signatures, plan);
              return new Inspection(notes, count, reversed, coverage);
            });
  }

  @Override
  public void begin(boolean split, List<FieldStorage> bound) {
    fields = bound.subList(0, count);
    List<Image> images = fields.stream().map(Image::of).toList();
    try {
      tellNeighbours(notes.count(call(split)), images);
      if (split) {
        copies = fields.stream().map(Image::copyOf).toList();
        IntStream.range(0, count).forEach(field -> poisonInFlight(field, images.get(field)));
      }
    } finally {
      images.forEach(Image::close);
    }
  }

  @Override
  public boolean done() {
    return replies.test();
  }

  @Override
  public List<Integer> laggards() {
    return replies.laggards();
  }

  @Override
  public void end() {
    List<Image> images = fields.stream().map(Image::of).toList();
    try {
      if (!copies.isEmpty()) {
        coverage.frozen().forEach(end -> requireUnchanged(end, images.get(end.field())));
      }
      Owners.Visitor judge = (ghost, values, at) -> judge(ghost, images, values, at);
      List<MemorySegment> theirs = replies.enclosures();
      for (int n = 0; n < theirs.size(); n++) {
        coverage.owners().visit(n, theirs.get(n), judge);
      }
      coverage.owners().visit(theirs.size(), MemorySegment.ofArray(ownValues), judge);
      images.forEach(Image::writeBack);
    } finally {
      images.forEach(Image::close);
      copies.forEach(Image::close);
      copies = List.of();
      replies.clear();
    }
  }

  private String call(boolean split) {
    List<String> names = fields.stream().map(FieldStorage::name).toList();
    String shown =
        names.stream().limit(NAMES_SHOWN).collect(Collectors.joining("\", \"", "\"", "\""));
    String others =
        count > NAMES_SHOWN
            ? " and %d more (checksum %08x)".formatted(count - NAMES_SHOWN, names.hashCode())
            : "";
    return "%s%s of %s%s (planned in call %d)"
        .formatted(
            split ? "begin()" : "exchange()",
            reversed ? " in reverse" : "",
            shown,
            others,
            plannedAt);
  }

  private void tellNeighbours(String call, List<Image> images) {
    int[] peers = coverage.owners().peers();
    for (int n = 0; n < peers.length - 1; n++) {
      MemorySegment values = MemorySegment.ofArray(coverage.owners().pack(n, images));
      replies.add(notes.send(peers[n], call, values));
    }
    ownValues = coverage.owners().pack(peers.length - 1, images);
  }

  /** Another exchange of the same field may be filling ghosts, which a poison would race with. */
  private void poisonInFlight(int field, Image image) {
    if (!image.field().isInFlight()) {
      Arrays.stream(coverage.filled().get(field)).forEach(image::poison);
      image.writeBack();
    }
  }

  private void requireUnchanged(CopyRegion cells, Image now) {
    MemorySegment before = copies.get(cells.field()).bytes();
    FieldSignature signature = now.field().signature();
    Image.forEach(
        cells,
        (i, j, k) -> {
          long offset = Image.offset(signature, i, j, k);
          if (!now.matches(offset, before, offset)) {
            throw new IllegalStateException(
                ("%s was written between begin() and end(): the %s %s went from %s to %s; write"
                        + " to another field meanwhile, or after end()")
                    .formatted(
                        now.field(),
                        reversed ? "ghost" : "owned cell",
                        now.place(i, j, k),
                        now.values(before, offset),
                        now.values(now.bytes(), offset)));
          }
        });
  }

  /**
   * Poisons a ghost that differs from its owner, unless the solver has written it. That shows as a
   * value other than the one it had when it was last known to be the library's.
   */
  private void judge(Ghost ghost, List<Image> images, MemorySegment values, long at) {
    Image image = images.get(ghost.field());
    MemorySegment known = image.field().knownGhosts();
    long offset = ghost.offset();
    boolean filled = Arrays.binarySearch(coverage.filled().get(ghost.field()), offset) >= 0;
    if (filled || image.matches(offset, values, at)) {
      image.copyCell(offset, known, offset);
    } else if (image.matches(offset, known, offset) && !image.field().isInFlight()) {
      image.poison(offset);
    }
  }
}
