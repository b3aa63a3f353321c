package gcl.io;

import static gcl.io.Jobs.refused;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Variables of characters. */
public class TextTest {
  @Test
  void theLastDimensionRunsAlongEachText(@TempDir Path folder) throws IOException {
    check(folder, "classic", "");
  }

  /** Has ncgen write a file of some kind, with more attributes, and reads its texts. */
  public static void check(Path folder, String kind, String attributes) throws IOException {
    String text =
        """
        netcdf texts {
        dimensions: time = UNLIMITED ; station = 3 ; letters = 7 ;
        variables: char name(station, letters) ; char state(time, station, letters) ;
          char title(letters) ; char flags(time) ; char crs ; int height(station) ; %s
        data: name = "Zürich", "", "Aberdee" ; state = "a", "b", "c", "d", "e e", "f" ;
          title = "Rain" ; flags = "yn" ; crs = "c" ;
        }
        """
            .formatted(attributes);
    Path source = Files.writeString(folder.resolve("texts.cdl"), text);
    Path path = folder.resolve("texts.nc");
    Jobs.netcdf("ncgen", "-k", kind, "-o", path.toString(), source.toString());
    World.run(
        3,
        comm -> {
          try (NetcdfReader in = NetcdfReader.open(comm, path)) {
            NetcdfVariable state = in.variable("state");
            assertThat(in.variable("name").texts()).containsExactly("Zürich", "", "Aberdee");
            assertThat(state.at("station", 1).texts()).containsExactly("b", "e e");
            assertThat(state.at("time", 0).range("station", 1, 3).reversed("station").texts())
                .containsExactly("c", "b");
            assertThat(in.variable("title").texts()).containsExactly("Rain");
            assertThat(in.variable("flags").texts()).containsExactly("yn");
            assertThat(in.variable("crs").texts()).containsExactly("c");
            refused(comm, state::texts, "several dimensions");
            refused(comm, in.variable("name").at("letters", 0)::texts, "leave it whole");
            refused(comm, in.variable("name")::values, "call texts()");
            refused(comm, in.variable("height")::texts, "holds numbers");
          }
        });
  }
}
