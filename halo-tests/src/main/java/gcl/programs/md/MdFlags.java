package gcl.programs.md;

import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import java.util.List;

/** The flags. Their spellings are CoMD's, whose command lines still work. */
final class MdFlags {
  static final Flag NX = Flag.of("nx", "N", "unit cells along x").withDefault(20).withLetter('x');
  static final Flag NY = Flag.of("ny", "N", "unit cells along y").withDefault(20).withLetter('y');
  static final Flag NZ = Flag.of("nz", "N", "unit cells along z").withDefault(20).withLetter('z');
  static final Flag XPROC = Flag.of("xproc", "N", "ranks along x").withDefault(1).withLetter('i');
  static final Flag YPROC = Flag.of("yproc", "N", "ranks along y").withDefault(1).withLetter('j');
  static final Flag ZPROC = Flag.of("zproc", "N", "ranks along z").withDefault(1).withLetter('k');

  /** The common flag without its letter, which is the print rate's here. */
  static final Flag RANKS =
      Flag.of("ranks", "N", "how many ranks to run, on a process grid that is chosen for them")
          .withDefault("a launcher's job, or else xproc x yproc x zproc");

  static final Flag EAM =
      Flag.of("doeam", "an embedded-atom potential in place of Lennard-Jones").withLetter('e');
  static final Flag FOLDER =
      Flag.of("potDir", "DIR", "where the table is")
          .withDefault("pots, then LAMMPS's folders")
          .withLetter('d');
  static final Flag TABLE =
      Flag.of("potName", "FILE", "the table")
          .withDefault("Cu_u6.eam, or Mishin's copper for setfl")
          .withLetter('p');
  static final Flag FORMAT =
      Flag.of("potType", "funcfl|setfl|fs", "its format")
          .withDefault("setfl for NAME.alloy, fs for NAME.fs, or else funcfl")
          .withLetter('t');
  static final Flag ELEMENT =
      Flag.of("element", "NAME", "which of a table's several elements").withDefault("Cu");
  static final Flag METHOD =
      Flag.of("method", "METHOD", "a kernel of CoMD's CUDA fork; it has no effect").withLetter('m');
  static final Flag STEPS = Flag.of("nSteps", "N", "steps").withDefault(100).withLetter('N');
  static final Flag PRINT_RATE =
      Flag.of("printRate", "N", "steps between rows").withDefault(10).withLetter('n');
  static final Flag DT = Flag.of("dt", "FS", "the time step").withDefault(1).withLetter('D');
  static final Flag LATTICE =
      Flag.of("lat", "ANGSTROM", "the lattice constant")
          .withDefault("the potential's")
          .withLetter('l');
  static final Flag TEMPERATURE =
      Flag.of("temp", "KELVIN", "the temperature at the start").withDefault(600).withLetter('T');
  static final Flag DISPLACEMENT =
      Flag.of("delta", "ANGSTROM", "the most that an atom starts off its site")
          .withDefault(0)
          .withLetter('r');

  static final List<Flag> ALL =
      List.of(
          NX,
          NY,
          NZ,
          XPROC,
          YPROC,
          ZPROC,
          RANKS,
          EAM,
          FOLDER,
          TABLE,
          FORMAT,
          ELEMENT,
          METHOD,
          STEPS,
          PRINT_RATE,
          DT,
          LATTICE,
          TEMPERATURE,
          DISPLACEMENT,
          CommonFlags.JSON);

  private MdFlags() {}
}
