package gcl.programs.commtest;

import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.programs.Precision;
import java.util.List;

/** The flags. Their odd spellings are those of the C++ CommTest, whose command lines still work. */
final class CommTestFlags {
  static final Flag NPROCX = Flag.of("nprocx", "N", "ranks along x").withDefault(1).withLetter('a');
  static final Flag NPROCY = Flag.of("nprocy", "N", "ranks along y").withDefault(1).withLetter('b');
  static final Flag IE =
      Flag.of("ie", "N", "cells in x, boundary lines included").withDefault(128).withLetter('c');
  static final Flag JE =
      Flag.of("je", "N", "cells in y, boundary lines included").withDefault(112).withLetter('d');
  static final Flag KE = Flag.of("ke", "N", "levels").withDefault(60).withLetter('e');
  static final Flag NBLINES =
      Flag.of("nblines", "N", "ghost lines allocated in x and y").withDefault(3);
  static final Flag NBL_EXCHG =
      Flag.of("nbl_exchg", "N", "ghost lines exchanged")
          .withDefault("3, or all if there are fewer");
  static final Flag LPERI_X = Flag.of("lperi_x", "make x periodic");
  static final Flag LPERI_Y = Flag.of("lperi_y", "make y periodic");
  static final Flag L2DIM = Flag.of("l2dim", "a vertical x-z slice: one row, periodic in y");
  static final Flag FOLD =
      Flag.of("fold", "[T|F|U]", "a north fold about this pivot; x is periodic").withDefault("T");
  static final Flag POLES = Flag.of("poles", "continue the rows across both poles; x is periodic");
  static final Flag CUBED_SPHERE =
      Flag.of("cubed-sphere", "six tiles of ie x ie, each cut into nprocx x nprocy blocks");
  static final Flag HANDLERS = Flag.of("nGCLHandlers", "N", "independent exchanges").withDefault(1);
  static final Flag TRACERS =
      Flag.of("ntracer-perHandler", "N", "fields in each exchange")
          .withDefault(50)
          .withAlias("ntracer-perHander");
  static final Flag ENABLE_GCL = Flag.of("enable-GCL", "run the library's exchange (the default)");
  static final Flag DISABLE_GCL = Flag.of("disable-GCL", "leave it out");
  static final Flag ENABLE_FORTRAN =
      Flag.of("enable-Fortran", "run the plain reference exchange (the default)");
  static final Flag DISABLE_FORTRAN = Flag.of("disable-Fortran", "leave it out");
  static final Flag NSTOP =
      Flag.of("nstop", "N", "timed steps").withDefault("what fits in 0.5 s, at least 5");
  static final Flag RANDOM = Flag.of("random", "fill the fields with random data");
  static final Flag NO_PICTURE =
      Flag.of("disable-validation-report", "write no picture of the wrong cells");
  static final Flag DUMP =
      Flag.of("dump", "DIR", "write the fields after one more exchange, for NumPy");

  static final List<Flag> ALL =
      List.of(
          NPROCX,
          NPROCY,
          CommonFlags.RANKS.withDefault(
              "nprocx x nprocy; without those, the process grid is chosen to fit"),
          IE,
          JE,
          KE,
          NBLINES,
          NBL_EXCHG,
          LPERI_X,
          LPERI_Y,
          L2DIM,
          FOLD,
          POLES,
          CUBED_SPHERE,
          HANDLERS,
          TRACERS,
          ENABLE_GCL,
          DISABLE_GCL,
          ENABLE_FORTRAN,
          DISABLE_FORTRAN,
          NSTOP,
          RANDOM,
          NO_PICTURE,
          Precision.FLAG,
          DUMP,
          CommonFlags.JSON);

  private CommTestFlags() {}
}
