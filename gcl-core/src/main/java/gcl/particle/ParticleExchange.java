package gcl.particle;

import gcl.comm.Reduction;
import gcl.comm.Request;
import java.util.ArrayList;
import java.util.List;

/** Refreshes some attributes of the current ghosts, or sums them back to their owners. */
public final class ParticleExchange {
  private final Particles particles;
  private final List<Column<?>> columns;

  ParticleExchange(Particles particles, List<Column<?>> columns) {
    this.particles = particles;
    this.columns = columns;
  }

  /** Gives the ghosts their owners' values. Positions keep their shifts. */
  public void exchange() {
    GhostSet ghosts = particles.currentGhosts();
    ghosts.fill(columns);
    if (columns.contains(particles.positions().column())) {
      ghosts.shift(particles.positions().array());
    }
  }

  /** Starts {@link #exchange()}. */
  public void begin() {
    particles.currentGhosts();
  }

  /** Completes the exchange that {@link #begin} started. */
  public void end() {
    exchange();
  }

  /** Adds each ghost's values to its owner's. */
  public void accumulate(Reduction reduction) {
    GhostSet ghosts = particles.currentGhosts();
    Shipment shipment = ghosts.shipment();
    for (Column<?> column : columns) {
      if (reduction != Reduction.SUM || !(column.array() instanceof double[] values)) {
        throw new IllegalArgumentException("only doubles can be accumulated, and by SUM");
      }
      List<Request> sends = new ArrayList<>();
      int row = ghosts.first();
      for (int n = 0; n < shipment.peers().length; n++) {
        int count = shipment.incoming()[n];
        sends.add(shipment.comm().startSend(shipment.peers()[n], 1, column.rows(row, count)));
        row += count;
      }
      int width = column.width();
      for (int n = 0; n < shipment.peers().length; n++) {
        int[] owners = shipment.outgoing()[n];
        var back = new Column<>(Column.DOUBLES, width, owners.length);
        shipment.comm().receive(shipment.peers()[n], 1, back.rows(0, owners.length));
        double[] terms = back.array();
        for (int k = 0; k < owners.length; k++) {
          for (int c = 0; c < width; c++) {
            values[owners[k] * width + c] += terms[k * width + c];
          }
        }
      }
      shipment.comm().awaitAll(sends);
    }
  }
}
