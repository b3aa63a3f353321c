package gcl.programs.check;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import gcl.halo.Route;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SoakTest {
  private static final Pattern REPLAY = Pattern.compile("with (--soak=0 --seed=(\\d+) -n \\d+)");

  @Test
  void reportsExchangesAndMemory(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("soak.json");
    Outcome outcome =
        Gcl.inThisJvm(new CheckCommand(), "--soak=1", "--steps=30", "--seed=7", "--json=" + file);
    assertThat(outcome.status()).as(outcome.err()).isZero();
    JsonObject json = JsonParser.parseString(Files.readString(file)).getAsJsonObject();
    long exchanges = json.get("exchanges").getAsLong();
    assertThat(outcome.out()).contains("from seed 7", exchanges + " exchanges, and no wrong cell");
    assertThat(json.get("ranks").getAsInt())
        .isGreaterThan(Runtime.getRuntime().availableProcessors());
    JsonObject forms = json.getAsJsonObject("forms");
    assertThat(forms.get("blocking").getAsLong() + forms.get("split").getAsLong())
        .isEqualTo(exchanges);
    JsonObject last = json.getAsJsonArray("memory").asList().getLast().getAsJsonObject();
    assertThat(last.get("seconds").getAsDouble()).isGreaterThanOrEqualTo(1);
    assertThat(last.get("heap_bytes").getAsLong()).isPositive();
  }

  @Test
  void thePrintedSeedReplaysAWrongCell() {
    var command = new CheckCommand(List::of, SoakTest::corruptTheStraightRoute);
    int seed = 100;
    Outcome first;
    Matcher replay;
    do { // until the fault comes in a later round than the first, which is trivial to replay
      first = Gcl.inThisJvm(command, "--soak=200", "--steps=12", "--seed=" + ++seed, "-n", "2");
      assertThat(first.status()).as(first.err()).isEqualTo(1);
      replay = REPLAY.matcher(first.err());
      assertThat(replay.find()).isTrue();
    } while (Integer.parseInt(replay.group(2)) == seed);
    assertThat(first.err()).containsPattern("failed on rank \\d: at step \\d+ cell .* is wrong");

    Outcome again = Gcl.inThisJvm(command, ("--steps=12 " + replay.group(1)).split(" ", -1));
    assertThat(again.status()).isEqualTo(1);
    assertThat(again.err()).isEqualTo(first.err());
  }

  @Test
  void aRankThatThrowsGivesTheSeedToo() {
    Consumer<HaloFixture> fault =
        _ -> {
          throw new ArithmeticException("astray");
        };
    Outcome outcome = Gcl.inThisJvm(new CheckCommand(List::of, fault), "--soak=0", "--seed=5");
    assertThat(outcome.status()).isEqualTo(3);
    assertThat(outcome.err()).contains("astray", "--seed=5");
  }

  @Test
  void flagsOfTheSuiteAreRefused() {
    Outcome outcome = Gcl.inThisJvm(new CheckCommand(), "--soak=1", "--only=halo");
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("leave out --only");
  }

  /** Stands for a fault in one route: it flips a bit once the exchange has done its work. */
  private static void corruptTheStraightRoute(HaloFixture fixture) {
    MemorySegment memory = fixture.fields()[0].segment();
    if (fixture.route() == Route.STRAIGHT && memory.byteSize() > 0) {
      while (!fixture.test()) {
        Thread.onSpinWait();
      }
      memory.set(JAVA_BYTE, 0, (byte) (memory.get(JAVA_BYTE, 0) ^ 1));
    }
  }
}
