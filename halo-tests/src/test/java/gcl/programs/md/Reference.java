package gcl.programs.md;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs whose energies CoMD 1.1 has printed. */
public enum Reference {
  LENNARD_JONES(
      "-x 10 -y 10 -z 10",
      4000,
      new Energies(0, -1.166063303478, -1.243619295078, 0.077555991600),
      new Energies(100, -1.166049902620, -1.206644363408, 0.040594460788)),
  EAM(
      "-e -x 10 -y 10 -z 10",
      4000,
      new Energies(0, -3.460523233088, -3.538079224688, 0.077555991600),
      new Energies(10, -3.460522591854, -3.529960109661, 0.069437517806),
      new Energies(100, -3.460530357326, -3.495731031242, 0.035200673916)),
  HOT_EAM(
      "-e -x 12 -y 12 -z 12 -T 1200 -r 0.1",
      6912,
      new Energies(0, -3.345772266026, -3.500884249226, 0.155111983200),
      new Energies(100, -3.345791846999, -3.435519770161, 0.089727923163));

  static final Path TABLES = Path.of("/usr/share/lammps/potentials");

  private record Energies(int step, double total, double potential, double kinetic) {}

  private final String flags;
  private final long atoms;

  @SuppressWarnings("ImmutableEnumChecker") // List.of made it
  private final List<Energies> rows;

  Reference(String flags, long atoms, Energies... rows) {
    this.flags = flags;
    this.atoms = atoms;
    this.rows = List.of(rows);
  }

  /** Skips the test if LAMMPS's tables are missing, or fails it under GCL_TESTS_REQUIRE_ALL=1. */
  public static void assumeTables() {
    if ("1".equals(System.getenv("GCL_TESTS_REQUIRE_ALL"))) {
      assertThat(TABLES).as("lammps-data is installed").exists();
    }
    assumeTrue(Files.exists(TABLES), "lammps-data is not installed");
  }

  /** Returns the flags of the run, then those given, with its results going to {@code json}. */
  public String[] flags(Path json, String... more) {
    if (this != LENNARD_JONES) {
      assumeTables();
    }
    var words = new ArrayList<>(List.of(flags.split(" ")));
    words.add("--json=" + json);
    words.addAll(List.of(more));
    return words.toArray(String[]::new);
  }

  /** Checks what the run wrote, and returns it. */
  public JsonObject check(Path json) throws IOException {
    JsonObject results = JsonParser.parseString(Files.readString(json)).getAsJsonObject();
    List<JsonElement> found = results.getAsJsonArray("rows").asList();
    assertThat(found).hasSize(11);
    for (Energies expected : rows) {
      JsonObject row = found.get(expected.step / 10).getAsJsonObject();
      assertThat(row.get("step").getAsInt()).isEqualTo(expected.step);
      assertThat(row.get("atoms").getAsLong()).isEqualTo(atoms);
      assertThat(new double[] {of(row, "total"), of(row, "potential"), of(row, "kinetic")})
          .as("%s at step %d", this, expected.step)
          .containsExactly(
              new double[] {expected.total, expected.potential, expected.kinetic}, within(1e-10));
    }
    return results;
  }

  private static double of(JsonObject row, String name) {
    return row.get(name).getAsDouble();
  }
}
