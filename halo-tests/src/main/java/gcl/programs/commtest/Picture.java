package gcl.programs.commtest;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.geometry.ProcessGrid;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Formatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The domain from above, as SVG: the subdomains drawn apart, with their wrong columns in red. */
final class Picture {
  private static final String OWNED = "#dce8f5";
  private static final String EXCHANGED = "#f7e3a1";
  private static final String IDLE = "#e4e4e4";
  private static final String WRONG = "#d7191c";

  // In pixels.
  private static final int WIDTH = 900;
  private static final int TALLEST = 700;
  private static final int MARGIN = 24;
  private static final int HEADER = 100;
  private static final double LARGEST_CELL = 24;
  private static final double RING = 10;

  private static final int TILES_IN_A_ROW = 3;

  /** Beyond this many rectangles, a rank's marks are drawn as the one that holds them all. */
  private static final int MOST_MARKS = 2000;

  private final CommTestResults results;
  private final Domain domain;
  private final ProcessGrid grid;
  private final int spacing;
  private final double scale;
  private final double height;
  private final Formatter svg = new Formatter(Locale.ROOT);

  private Picture(CommTestResults results) {
    this.results = results;
    domain = results.setup().domain();
    grid = results.setup().decomposition().processGrid();
    int gap = 1 + Math.max(domain.cells(X) / grid.x(), domain.cells(Y) / grid.y()) / 30;
    spacing = 2 * domain.nblines() + gap;
    int tiles = domain.globe().tiles();
    double wide = Math.min(tiles, TILES_IN_A_ROW) * tileSize(X) - gap;
    double tall = Math.ceilDiv(tiles, TILES_IN_A_ROW) * tileSize(Y) - gap;
    scale = Math.min(LARGEST_CELL, Math.min((WIDTH - 2 * MARGIN) / wide, TALLEST / tall));
    height = HEADER + tall * scale + MARGIN;
  }

  static String of(CommTestResults results) {
    var picture = new Picture(results);
    picture.header();
    List<Subdomain> all = results.setup().subdomains().all();
    List<BitSet> columns =
        results.findings().stream().flatMap(each -> each.columns().stream()).toList();
    all.forEach(picture::subdomain);
    for (int n = 0; n < all.size(); n++) {
      picture.wrongColumns(all.get(n), columns.get(n));
    }
    return picture.svg + "</svg>\n";
  }

  private void header() {
    svg.format(
        """
        <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$.0f" viewBox="0 0 %1$d %2$.0f"
             font-family="sans-serif" font-size="13">
        <rect width="100%%" height="100%%" fill="white"/>
        <text x="%3$d" y="32" font-size="18">CommTest found %4$s</text>
        <text x="%3$d" y="54">Each rank's cells from above, i to the right and j upwards. \
        A mark stands for any level of any tracer.</text>
        """,
        WIDTH, height, MARGIN, TextReport.count(results.wrongCells(), "wrong cell"));
    legend(0, WRONG, "wrong");
    legend(90, OWNED, "owned");
    legend(180, EXCHANGED, "ghosts to be filled");
    legend(340, IDLE, "ghosts to be left alone");
  }

  private void legend(int x, String colour, String meaning) {
    svg.format(
        "<rect x=\"%d\" y=\"68\" width=\"14\" height=\"14\" fill=\"%s\"/>", MARGIN + x, colour);
    svg.format("<text x=\"%d\" y=\"80\">%s</text>%n", MARGIN + x + 20, meaning);
  }

  private void subdomain(Subdomain own) {
    Box owned = own.owned();
    int lines = domain.exchanged();
    Box reached = owned.grow(Halo.of(lines, lines, 0));
    Box cells = results.setup().decomposition().domain();
    rectangle(own, allocated(own), IDLE);
    // The cube's corners have no owner.
    Stream<Box> withOwner =
        domain.globe() == Globe.CUBED_SPHERE
            ? Stream.of(joined(cells, X), joined(cells, Y))
            : Stream.of(joined(joined(cells, X), Y));
    withOwner.forEach(box -> rectangle(own, reached.intersect(box), EXCHANGED));
    rectangle(own, owned, OWNED);
    if (owned.size(X) * scale >= 50 && allocated(own).size(Y) * scale >= 16) {
      svg.format(
          "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"middle\">rank %d</text>%n",
          centreX(own, owned), centreY(own, owned) + 4, own.rank());
    }
  }

  private Box joined(Box cells, Axis axis) {
    int lines = domain.exchanged();
    return cells.with(
        axis,
        domain.isJoined(axis, false) ? -lines : 0,
        cells.end(axis) + (domain.isJoined(axis, true) ? lines : 0));
  }

  private void wrongColumns(Subdomain own, BitSet columns) {
    for (Box mark : marks(allocated(own), columns)) {
      rectangle(own, mark, WRONG);
      if (Math.max(mark.size(X), mark.size(Y)) * scale < RING) { // or else it would be overlooked
        svg.format(
            "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.0f\" fill=\"none\" stroke=\"%s\"/>%n",
            centreX(own, mark), centreY(own, mark), RING, WRONG);
      }
    }
  }

  /** Covers the columns with rectangles: runs along x, joined to an equal run in the row below. */
  static List<Box> marks(Box allocated, BitSet columns) {
    var marks = new ArrayList<Box>();
    int width = allocated.size(X);
    for (int bit = columns.nextSetBit(0); bit >= 0; ) {
      int length = Math.min(columns.nextClearBit(bit) - bit, width - bit % width);
      int i = allocated.x0() + bit % width;
      int j = allocated.y0() + bit / width;
      add(marks, new Box(i, i + length, j, j + 1, 0, 1));
      bit = columns.nextSetBit(bit + length);
    }
    return marks;
  }

  private static void add(List<Box> marks, Box run) {
    for (int n = marks.size() - 1; n >= 0; n--) {
      Box mark = marks.get(n);
      if (mark.y1() == run.y0() && mark.x0() == run.x0() && mark.x1() == run.x1()) {
        marks.set(n, mark.with(Y, mark.y0(), run.y1()));
        return;
      }
    }
    marks.add(run);
    if (marks.size() > MOST_MARKS) {
      Box all = marks.stream().reduce(run, Picture::around);
      marks.clear();
      marks.add(all);
    }
  }

  private static Box around(Box a, Box b) {
    return a.with(X, Math.min(a.x0(), b.x0()), Math.max(a.x1(), b.x1()))
        .with(Y, Math.min(a.y0(), b.y0()), Math.max(a.y1(), b.y1()));
  }

  private void rectangle(Subdomain own, Box box, String colour) {
    svg.format(
        "<rect x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\" fill=\"%s\">"
            + "<title>rank %d: i %d - %d, j %d - %d</title></rect>%n",
        left(own, box.x0()),
        bottom(own, box.y1()),
        Math.max(1, box.size(X) * scale),
        Math.max(1, box.size(Y) * scale),
        colour,
        own.rank(),
        domain.position(box.x0()),
        domain.position(box.x1() - 1),
        domain.position(box.y0()),
        domain.position(box.y1() - 1));
  }

  private Box allocated(Subdomain own) {
    int lines = domain.nblines();
    return own.owned().grow(Halo.of(lines, lines, 0));
  }

  /** Returns the cells that a tile takes in the picture, with its ghosts and gaps. */
  private double tileSize(Axis axis) {
    return domain.cells(axis) + (double) spacing * grid.size(axis);
  }

  private double left(Subdomain own, int i) {
    return MARGIN
        + (own.tile() % TILES_IN_A_ROW * tileSize(X)
                + i
                + domain.nblines()
                + (double) spacing * grid.coordinate(own.part(), X))
            * scale;
  }

  private double bottom(Subdomain own, int j) {
    int row = own.tile() / TILES_IN_A_ROW;
    double cells =
        row * tileSize(Y)
            + j
            + domain.nblines()
            + (double) spacing * grid.coordinate(own.part(), Y);
    return height - MARGIN - cells * scale;
  }

  private double centreX(Subdomain own, Box box) {
    return (left(own, box.x0()) + left(own, box.x1())) / 2;
  }

  private double centreY(Subdomain own, Box box) {
    return (bottom(own, box.y0()) + bottom(own, box.y1())) / 2;
  }
}
