package gcl.grid;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.internal.balance.Binning;
import gcl.internal.balance.Histogram;
import gcl.internal.field.GridAccess;
import gcl.internal.field.Replicas;
import gcl.internal.os.Hash;
import gcl.internal.runtime.Agreement;
import gcl.internal.topology.CartesianPartition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A number for each cell of a grid: its weights, or its mask as ones and zeros. */
sealed interface WeightSource {
  /**
   * The sums in the bins of each tile, which are alike on all ranks if the digests are.
   *
   * @param digest a hash of the values that each rank has worked out alone
   */
  record Sums(List<Histogram> tiles, long digest) {}

  /**
   * Returns the ranks that hold the values between them, unless each rank has them all. With such
   * ranks, {@link #sum} is collective.
   */
  Optional<Communicator> holders();

  /** Sums them in the bins of each tile, or throws if one is negative or not finite. */
  Sums sum(List<Binning> tiles);

  /** The values of a function, which every rank calls for every cell. */
  record OfFunction(String subject, IntFunction<Weights.OfCell> tiles) implements WeightSource {
    @Override
    public Optional<Communicator> holders() {
      return Optional.empty();
    }

    @Override
    public Sums sum(List<Binning> bins) {
      List<Histogram> histograms = new ArrayList<>();
      long digest = 0;
      for (Binning ofTile : bins) {
        int tile = histograms.size();
        var cells = new CheckedSum(subject, tile, tiles.apply(tile));
        double[] sums = ofTile.zeros();
        ofTile.add(sums, ofTile.domain(), cells);
        histograms.add(new Histogram(ofTile, sums));
        digest = Hash.mix(digest + cells.digest());
      }
      return new Sums(histograms, digest);
    }
  }

  /** The values of a field, of which each rank reads its own. */
  record OfField(String subject, DistributedField field, DoubleUnaryOperator meaning)
      implements WeightSource {
    @Override
    public Optional<Communicator> holders() {
      return Optional.of(GridAccess.communicator(field));
    }

    @Override
    public Sums sum(List<Binning> bins) {
      GridField any = GridAccess.anyPart(field);
      requireFit(any, bins);
      var replicas = new Replicas(any.storage);
      replicas.requireAlike();
      return sumOverRanks(
          any.grid().communicator(),
          bins,
          sums -> {
            for (GridField part : GridAccess.parts(field)) {
              part.storage.requireReadable("using it as " + subject);
              int tile = part.grid().tile();
              Box cells = part.owned();
              for (Axis axis : lacking(part)) {
                cells = cells.with(axis, 0, bins.get(tile).domain().end(axis));
              }
              if (replicas.isOriginal()) {
                bins.get(tile).add(sums.get(tile), cells, new CheckedSum(subject, tile, of(part)));
              }
            }
          });
    }

    /** Returns the values of a part, which stay the same along the axes that it lacks. */
    Weights.OfCell of(GridField part) {
      Weights.OfCell values =
          switch (part) {
            case DoubleField typed -> typed::get;
            case FloatField typed -> typed::get;
            case LongField typed -> (i, j, k) -> (double) typed.get(i, j, k);
            case IntField typed -> typed::get;
            case ShortField typed -> typed::get;
            case ByteField typed -> typed::get;
            case UnsignedShortField typed -> typed::get;
            case UnsignedByteField typed -> typed::get;
            case DeviceField _ -> throw refusal("has no get()", "download it to the host");
          };
      int x = lacking(part).contains(X) ? 0 : 1;
      int y = lacking(part).contains(Y) ? 0 : 1;
      int z = lacking(part).contains(Z) ? 0 : 1;
      return (i, j, k) -> meaning.applyAsDouble(values.at(i * x, j * y, k * z));
    }

    private void requireFit(GridField any, List<Binning> bins) {
      List<Box> own =
          GridAccess.state(any.grid())
              .space()
              .blocks()
              .orElseThrow(() -> refusal("is on a mesh or a sparse grid", "give a field of a Grid"))
              .tiles()
              .stream()
              .map(tile -> any.layout().points().on(tile).domain())
              .toList();
      List<Box> wanted = bins.stream().map(Binning::domain).toList();
      Function<List<Box>, List<Box>> onAxes =
          tiles ->
              tiles.stream()
                  .map(tile -> CartesianPartition.onAxes(tile, any.layout().axes()))
                  .toList();
      if (any.layout().components() > 1 || !onAxes.apply(own).equals(onAxes.apply(wanted))) {
        throw refusal(
            "has %d component(s) on %s, and the grid's cells are %s"
                .formatted(any.layout().components(), own, wanted),
            "give a field with one value for each cell, or for each column");
      }
    }

    private static List<Axis> lacking(GridField part) {
      return Stream.of(Axis.values()).filter(axis -> !part.layout().axes().contains(axis)).toList();
    }

    private IllegalArgumentException refusal(String cause, String remedy) {
      return new IllegalArgumentException(
          "field \"%s\" cannot give the %s, as it %s; %s"
              .formatted(field.name(), subject, cause, remedy));
    }
  }

  /** The times that a rank has taken for its boxes of an open grid. */
  record Measured(Communicator comm, LoadSpec before, Map<Grid, Double> seconds)
      implements WeightSource {
    @Override
    public Optional<Communicator> holders() {
      return Optional.of(comm);
    }

    @Override
    public Sums sum(List<Binning> bins) {
      return sumOverRanks(
          comm, bins, sums -> seconds.forEach((box, time) -> spread(box, time, bins, sums)));
    }

    private void spread(Grid box, double time, List<Binning> bins, List<double[]> sums) {
      if (!(time >= 0 && Double.isFinite(time))) {
        throw new IllegalArgumentException(
            "rank %d has measured %s seconds; give a finite time of 0 or more"
                .formatted(comm.rank(), time));
      }
      int tile = box.tile();
      if (tile >= bins.size() || !bins.get(tile).domain().equals(box.decomposition().domain())) {
        throw new IllegalArgumentException(
            "the times were measured on the %s, which has other cells; measure on the grid that is rebalanced"
                .formatted(box));
      }
      double weight = before.weight(tile, box.owned());
      bins.get(tile)
          .add(
              sums.get(tile),
              box.owned(),
              cells ->
                  weight > 0
                      ? time * before.weight(tile, cells) / weight
                      : time * cells.cells() / box.owned().cells());
    }
  }

  private static Sums sumOverRanks(
      Communicator comm, List<Binning> bins, Consumer<List<double[]>> addOwn) {
    List<double[]> sums =
        Agreement.fromEach(
            comm,
            () -> {
              List<double[]> own = bins.stream().map(Binning::zeros).toList();
              addOwn.accept(own);
              return own;
            });
    sums.forEach(ofTile -> comm.allReduce(Span.of(ofTile), Reduction.SUM));
    return new Sums(
        IntStream.range(0, bins.size())
            .mapToObj(tile -> new Histogram(bins.get(tile), sums.get(tile)))
            .toList(),
        0);
  }

  /** Sums a function over boxes of a tile, and refuses values that cannot be weights. */
  final class CheckedSum implements ToDoubleFunction<Box> {
    // A quick hash, in which the exponent reaches the low bits.
    private static final int EXPONENT_SHIFT = 52;
    private static final long ODD_FACTOR = 0x9E3779B97F4A7C15L;

    private final String subject;
    private final int tile;
    private final Weights.OfCell values;
    private long digest;

    CheckedSum(String subject, int tile, Weights.OfCell values) {
      this.subject = subject;
      this.tile = tile;
      this.values = values;
    }

    @Override
    public double applyAsDouble(Box cells) {
      double sum = 0;
      for (int k = cells.z0(); k < cells.z1(); k++) {
        for (int j = cells.y0(); j < cells.y1(); j++) {
          for (int i = cells.x0(); i < cells.x1(); i++) {
            double value = values.at(i, j, k);
            if (!(value >= 0 && Double.isFinite(value))) {
              throw new IllegalArgumentException(
                  "the %s have %s in the cell (%d, %d, %d)%s; give finite weights of 0 or more"
                      .formatted(subject, value, i, j, k, tile == 0 ? "" : " of tile " + tile));
            }
            sum += value;
            long bits = Double.doubleToRawLongBits(value);
            digest = (digest + (bits ^ bits >>> EXPONENT_SHIFT) + 1) * ODD_FACTOR;
          }
        }
      }
      return sum;
    }

    /** Returns a hash of all values so far. */
    long digest() {
      return digest;
    }
  }
}
