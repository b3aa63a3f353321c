package gcl.stencil.internal.run;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.halo.HaloExchange;
import gcl.stencil.internal.cpu.LoopOrder;
import gcl.stencil.internal.cpu.MutableBox;
import java.util.Comparator;
import java.util.List;

/** A {@link Stage} that is ready to run: its exchanges are planned. */
final class StencilStep {
  final Stage stage;
  final BoundVersion bound;
  final Box box;

  /** What a reduction covers besides, where seams leave its points in several boxes. */
  private final List<Box> otherBoxes;

  /** The number of cells in all its boxes. */
  final long cells;

  private final List<HaloExchange> exchanges;
  private final boolean hasPeers;

  /** The cells that may be done while the ghosts are on their way. */
  private final Box interior;

  private final MutableBox all = new MutableBox();
  private final MutableBox done = new MutableBox();
  private final MutableBox piece = new MutableBox();

  /** Plans its exchanges. That is collective, unless the grid has them already. */
  StencilStep(Stage stage) {
    this(stage, GridResources.exchanges(stage.ghosts()));
  }

  /** Takes the exchanges that {@link #run} does. */
  StencilStep(Stage stage, List<HaloExchange> exchanges) {
    this.stage = stage;
    this.exchanges = exchanges;
    Version version = stage.version();
    bound = BoundVersion.of(version);
    List<Box> boxes =
        version.source.result() == void.class ? List.of(stage.box()) : version.domain.originals();
    box = boxes.stream().max(Comparator.comparingLong(Box::cells)).orElse(Box.of(0, 0, 0));
    otherBoxes = boxes.stream().filter(each -> !each.equals(box)).toList();
    cells = boxes.stream().mapToLong(Box::cells).sum();
    hasPeers = version.domain.grid().communicator().size() > 1;
    Box inner = version.footprint.interior().intersect(box);

    // A boundary's function runs when the exchange ends, and may read any field.
    boolean exchangeSeesOutputs =
        stage.callsBoundaryFunction()
            || version.footprint.written().stream().anyMatch(stage.ghosts()::containsKey);
    boolean cutsSweep =
        version
            .source
            .sweep()
            .filter(sweep -> inner.size(sweep.axis()) < box.size(sweep.axis()))
            .isPresent();
    boolean isSmall =
        version.onDevice.isPresent() && inner.cells() < version.source.thresholds().overlapCells();
    interior = !hasPeers || exchangeSeesOutputs || cutsSweep || isSmall ? Box.of(0, 0, 0) : inner;
  }

  /**
   * Runs it alone. While it waits for ghosts it works on the interior, a few planes at a time. Once
   * they have come it does all the rest in whole rows, which spares a second visit to their ends. A
   * device is given all of the interior at once.
   */
  void run() {
    bound.bind();
    done.set(Axis.X, 0, 0);
    int begun = 0;
    try {
      for (; begun < exchanges.size(); begun++) {
        begin(exchanges.get(begun));
      }
      if (!exchanges.isEmpty() && !interior.isEmpty()) {
        overlap();
      }
    } catch (RuntimeException | Error e) {
      endAfter(e, begun);
      throw e;
    }
    end(begun);
    finish();
  }

  /** May do all of the interior while another exchange is open. */
  void start(boolean withInterior) {
    done.set(Axis.X, 0, 0);
    if (withInterior && !interior.isEmpty()) {
      bound.bind();
      bound.run(done.set(interior));
    }
  }

  /**
   * Ends what {@link #start} began. Other blocks may have set the arguments of a device's kernel
   * since.
   */
  void resume() {
    bound.bind();
    finish();
  }

  /** Does the cells that are left, once the ghosts have come. */
  private void finish() {
    all.set(box);
    for (int side = 0; side < Rim.SIDES; side++) {
      bound.run(Rim.side(side, all, done, stage.version().order, piece));
    }
    for (int n = 0; n < otherBoxes.size(); n++) {
      bound.run(piece.set(otherBoxes.get(n)));
    }
    swap();
  }

  /** Does its exchanges, and nothing meanwhile. */
  void exchange() {
    for (int n = 0; n < exchanges.size(); n++) {
      begin(exchanges.get(n));
      if (hasPeers) {
        exchanges.get(n).end();
      }
    }
  }

  void swap() {
    for (int n = 0; n < stage.swaps().size(); n++) {
      stage.swaps().get(n).run();
    }
  }

  void undoSwap() {
    for (int n = stage.swaps().size() - 1; n >= 0; n--) {
      stage.swaps().get(n).run();
    }
  }

  /** All ranks must use one form of an exchange, and only some may overlap, so all split it. */
  private void begin(HaloExchange exchange) {
    if (hasPeers) {
      exchange.begin();
    } else {
      exchange.exchange();
    }
  }

  private void overlap() {
    if (!(bound instanceof CpuBoundVersion onHost)) {
      bound.run(done.set(interior));
      return;
    }
    LoopOrder order = stage.version().order;
    Axis along =
        !order.sweeps(order.outer()) && interior.size(order.outer()) > 1
            ? order.outer()
            : !order.sweeps(order.middle()) && interior.size(order.middle()) > 1
                ? order.middle()
                : order.row();
    int planes =
        Math.clamp(
            onHost.threads.cellsForAll() / (interior.cells() / interior.size(along)),
            1,
            interior.size(along));
    for (int front = interior.begin(along); front < interior.end(along) && !hasArrived(); ) {
      bound.run(piece.set(interior).clip(along, front, front + planes));
      front += planes;
      done.set(interior).clip(along, interior.begin(along), front);
    }
  }

  private boolean hasArrived() {
    boolean arrived = true;
    for (int n = 0; n < exchanges.size(); n++) {
      arrived &= exchanges.get(n).test();
    }
    return arrived;
  }

  private void end(int begun) {
    for (int n = 0; n < begun && hasPeers; n++) {
      exchanges.get(n).end();
    }
  }

  /** A body can throw, as on a division by zero. The fields must not stay held. */
  private void endAfter(Throwable cause, int begun) {
    try {
      end(begun);
    } catch (RuntimeException e) {
      cause.addSuppressed(e);
    }
  }
}
