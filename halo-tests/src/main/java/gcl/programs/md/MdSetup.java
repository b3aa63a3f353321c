package gcl.programs.md;

import gcl.geometry.ProcessGrid;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.Flag;
import gcl.programs.md.Potential.Element;
import java.util.OptionalInt;

/**
 * What is to be simulated.
 *
 * @param dt the time step in fs
 * @param temperature at the start, in K
 * @param displacement the most that a coordinate starts off its site, in Å
 */
record MdSetup(
    Crystal crystal,
    ProcessGrid grid,
    Potential potential,
    int steps,
    int printRate,
    double dt,
    double temperature,
    double displacement) {

  /** The random numbers tell atoms apart by 32 bits of their ids. */
  private static final double MOST_ATOMS = 0x1p32;

  /** The lattice constant by which CoMD's command lines ask for the potential's own. */
  private static final double OWN_LATTICE = -1;

  /** Reads the flags; {@code jobSize} is that of the launcher's job, if this is in one. */
  static MdSetup of(Arguments arguments, Potential potential, OptionalInt jobSize) {
    BoxShape shape = BoxShape.of(arguments);
    if ((double) Crystal.ATOMS_IN_A_CELL * shape.nx() * shape.ny() * shape.nz() > MOST_ATOMS) {
      throw new IllegalArgumentException(
          "%s cells hold more than the limit of 2^32 atoms; lower -x, -y or -z".formatted(shape));
    }
    return new MdSetup(
        new Crystal(shape.nx(), shape.ny(), shape.nz(), lattice(arguments, potential)),
        grid(arguments, shape, jobSize),
        potential,
        arguments.count(MdFlags.STEPS, 0),
        arguments.count(MdFlags.PRINT_RATE),
        positive(arguments, MdFlags.DT),
        notNegative(arguments, MdFlags.TEMPERATURE),
        notNegative(arguments, MdFlags.DISPLACEMENT));
  }

  private static ProcessGrid grid(Arguments arguments, BoxShape shape, OptionalInt jobSize) {
    OptionalInt asked = arguments.integer(MdFlags.RANKS, 1);
    if (arguments.lastOf(MdFlags.XPROC, MdFlags.YPROC, MdFlags.ZPROC).isEmpty()) {
      return shape.gridFor(asked.orElse(jobSize.orElse(1)));
    }
    var grid =
        new ProcessGrid(
            arguments.count(MdFlags.XPROC),
            arguments.count(MdFlags.YPROC),
            arguments.count(MdFlags.ZPROC));
    if (asked.orElse(grid.ranks()) != grid.ranks()) {
      throw new IllegalArgumentException(
          "--ranks=%d does not fit the process grid %s; give either --ranks or -i, -j and -k"
              .formatted(asked.getAsInt(), grid));
    }
    return grid;
  }

  private static double lattice(Arguments arguments, Potential potential) {
    if (arguments.has(MdFlags.LATTICE) && arguments.number(MdFlags.LATTICE) != OWN_LATTICE) {
      return positive(arguments, MdFlags.LATTICE);
    }
    Element element = potential.element();
    if (!element.structure().equalsIgnoreCase("FCC") || element.lattice() <= 0) {
      throw new IllegalArgumentException(
          "the lattice here is FCC, but the table's is %s with a constant of %s; give -l to run it on FCC all the same"
              .formatted(element.structure(), element.lattice()));
    }
    return element.lattice();
  }

  private static double positive(Arguments arguments, Flag flag) {
    double value = arguments.number(flag);
    if (value <= 0) {
      throw new IllegalArgumentException("%s is %s; set it above 0".formatted(flag, value));
    }
    return value;
  }

  private static double notNegative(Arguments arguments, Flag flag) {
    double value = arguments.number(flag);
    if (value < 0) {
      throw new IllegalArgumentException("%s is %s; set it to 0 or more".formatted(flag, value));
    }
    return value;
  }
}
