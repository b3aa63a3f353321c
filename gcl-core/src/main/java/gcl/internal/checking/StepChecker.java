package gcl.internal.checking;

import gcl.internal.checking.OwnerValues.Ghost;
import gcl.internal.field.FieldSignature;
import gcl.internal.field.FieldStorage;
import gcl.internal.os.NativeBuffer;
import gcl.internal.plan.Components;
import gcl.internal.plan.CopyRegion;
import gcl.internal.runtime.CallChecks;
import gcl.internal.runtime.CallChecks.Reply;
import gcl.internal.spi.Executor;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The checking mode of one exchange. As a step begins, it tells each neighbour which call this is
 * and what the owned cells hold, copies the fields, and poisons the ghosts in flight. As the step
 * ends, it compares the fields with their copies, and poisons the ghosts that are left stale.
 */
public final class StepChecker implements Executor {
  private static final int NAMES_SHOWN = 3;

  private final CallChecks calls;
  private final Function<Boolean, String> method;
  private final List<FieldStorage> fields;
  private final CheckedCells checked;
  private final long plannedAt;
  private final List<Reply> replies = new ArrayList<>();
  private List<NativeBuffer> copies = List.of();
  private long[] ownValues = {};

  /**
   * Sets up the checks.
   *
   * @param method names the call that begins a step, given whether that is split
   * @param fields the solver's, in a list that follows those now bound
   */
  public StepChecker(
      CallChecks calls,
      Function<Boolean, String> method,
      List<FieldStorage> fields,
      CheckedCells checked) {
    this.calls = calls;
    this.method = method;
    this.fields = fields;
    this.checked = checked;
    this.plannedAt = calls.calls();
  }

  @Override
  public void begin(boolean split) {
    CellAccess.with(
        fields,
        views -> {
          tellNeighbours(calls.count(call(split)), views);
          if (split) {
            copies = views.stream().map(StepChecker::copyOf).toList();
            IntStream.range(0, fields.size()).forEach(n -> poisonInFlight(n, views.get(n)));
          }
        });
  }

  @Override
  public boolean done() {
    boolean all = true;
    for (Reply reply : replies) {
      all &= reply.test(); // every one, as any may be the one that explains a stall
    }
    return all;
  }

  @Override
  public List<Integer> awaitedRanks() {
    return replies.stream().filter(reply -> !reply.hasArrived()).map(Reply::member).toList();
  }

  @Override
  public boolean advance() {
    return false;
  }

  @Override
  public void abandon() {}

  /** Throws for a mistake in the step that has just ended. */
  public void verify() {
    try {
      CellAccess.with(fields, this::compare);
    } finally {
      copies.forEach(NativeBuffer::close);
      copies = List.of();
      replies.forEach(Reply::close);
      replies.clear();
    }
  }

  private void compare(List<CellAccess> views) {
    if (!copies.isEmpty()) {
      checked.frozen().forEach(end -> requireUnchanged(end, views.get(end.field())));
    }
    OwnerValues.Visitor visitor = (ghost, values, at) -> poisonIfStale(ghost, views, values, at);
    for (int n = 0; n < replies.size(); n++) {
      checked.owners().visit(n, replies.get(n).payload(), visitor);
    }
    checked.owners().visit(replies.size(), MemorySegment.ofArray(ownValues), visitor);
    views.forEach(CellAccess::writeBack);
  }

  private String call(boolean split) {
    return "%s (planned in call %d)".formatted(method.apply(split), plannedAt);
  }

  /** Returns a short text that tells these fields from any others. */
  public static String names(List<FieldStorage> fields) {
    List<String> names = fields.stream().map(FieldStorage::name).toList();
    String shown =
        names.stream().limit(NAMES_SHOWN).collect(Collectors.joining("\", \"", "\"", "\""));
    String others =
        names.size() > NAMES_SHOWN
            ? " and %d more (checksum %08x)".formatted(names.size() - NAMES_SHOWN, names.hashCode())
            : "";
    return shown + others;
  }

  private void tellNeighbours(String call, List<CellAccess> views) {
    int[] peers = checked.owners().peers();
    for (int n = 0; n < peers.length - 1; n++) {
      MemorySegment values = MemorySegment.ofArray(checked.owners().pack(n, views));
      replies.add(calls.send(peers[n], call, values));
    }
    ownValues = checked.owners().pack(peers.length - 1, views);
  }

  /** Another exchange of the same field may be filling ghosts, which a poison would race with. */
  private void poisonInFlight(int field, CellAccess view) {
    if (!view.field().isInFlight()) {
      Arrays.stream(checked.filled().get(field)).forEach(view::poison);
      view.writeBack();
    }
  }

  private void requireUnchanged(CopyRegion cells, CellAccess now) {
    MemorySegment before = copies.get(cells.field()).segment();
    FieldSignature signature = now.field().signature();
    // A redistribution to planes takes single components of a source whose own are adjacent.
    CopyRegion runs = signature.layout().isPlanar() ? cells : cells.with(Components.ALL);
    CellAccess.forEach(
        cells,
        (i, j, k) -> {
          long offset = CellAccess.offset(signature, runs, i, j, k);
          if (!now.matches(offset, before, offset)) {
            throw new IllegalStateException(
                ("%s was written between begin() and end(): the %s %s went from %s to %s; write"
                        + " to another field meanwhile, or after end()")
                    .formatted(
                        now.field(),
                        checked.frozenKind(),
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
  private void poisonIfStale(Ghost ghost, List<CellAccess> views, MemorySegment values, long at) {
    CellAccess view = views.get(ghost.field());
    MemorySegment known = view.field().knownGhosts();
    long offset = ghost.offset();
    boolean filled = Arrays.binarySearch(checked.filled().get(ghost.field()), offset) >= 0;
    if (filled || view.matches(offset, values, at)) {
      view.copyCell(offset, known, offset);
    } else if (view.matches(offset, known, offset) && !view.field().isInFlight()) {
      view.poison(offset);
    }
  }

  private static NativeBuffer copyOf(CellAccess field) {
    NativeBuffer copy = NativeBuffer.allocate(field.bytes().byteSize());
    copy.segment().copyFrom(field.bytes());
    return copy;
  }
}
