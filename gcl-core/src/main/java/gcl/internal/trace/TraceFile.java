package gcl.internal.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;

import gcl.internal.os.Destination;
import gcl.internal.os.FileKind;
import gcl.internal.spi.Phase;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;

/**
 * A trace in the JSON format of Chrome's trace events, written rank by rank. Each rank is a
 * process, with one track for its collectives and one for each exchange, as steps may overlap.
 */
public final class TraceFile {
  /**
   * What one rank has recorded.
   *
   * @param spans as {@link Timeline#words} gives them
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record Part(String host, List<TotalsKey> keys, long[] spans, long dropped) {}

  private static final int COLLECTIVES = 0;

  private final OutputStream out;
  private final long origin;
  private final StringBuilder line = new StringBuilder();
  private String separator = "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n";
  private int tracks;

  private TraceFile(OutputStream out, long origin) {
    this.out = out;
    this.origin = origin;
  }

  /**
   * Replaces an older trace with the parts that {@code adding} adds. Its times count from {@code
   * origin} on rank 0's clock.
   */
  public static void write(Path path, long origin, Consumer<TraceFile> adding) {
    Destination.write(
        path,
        FileKind.TRACE,
        out -> {
          try {
            adding.accept(new TraceFile(out, origin));
          } catch (UncheckedIOException e) {
            throw e.getCause();
          }
          out.write("\n]}\n".getBytes(US_ASCII));
        });
  }

  /** Writes one rank's part. */
  public void add(int rank, Part part, ClockOffset clock) {
    // Perfetto takes the numbers for a system's, where 0 is special and no two threads share one.
    int process = rank + 1;
    int first = tracks + 1;
    tracks += part.keys.size() + 1;
    describe("process_name", process, first, "name", quoted("rank " + rank + " on " + part.host));
    describe("process_sort_index", process, first, "sort_index", rank);
    String labels =
        "clock right to %d ns, %d older spans dropped".formatted(clock.uncertainty(), part.dropped);
    describe("process_labels", process, first, "labels", quoted(labels));
    describe("thread_name", process, first + COLLECTIVES, "name", quoted("collectives"));
    List<String> names = part.keys.stream().map(key -> quoted(key.name())).toList();
    for (int n = 0; n < names.size(); n++) {
      if (!part.keys.get(n).isCollective()) {
        describe("thread_name", process, first + n + 1, "name", names.get(n));
      }
    }
    Timeline.read(
        part.spans,
        (key, phase, step, from, to) -> {
          boolean collective = part.keys.get(key).isCollective();
          int track = first + (collective ? COLLECTIVES : key + 1);
          begin("X", collective ? names.get(key) : "\"" + phase + "\"", process, track);
          micros("ts", clock.toRoot(from) - origin);
          micros("dur", clock.toRoot(to) - clock.toRoot(from));
          if (phase == Phase.STEP) {
            line.append(",\"args\":{\"step\":").append(step).append('}');
          }
          end();
        });
  }

  private void describe(String what, int process, int track, String key, Object value) {
    begin("M", quoted(what), process, track);
    line.append(",\"args\":{\"").append(key).append("\":").append(value).append('}');
    end();
  }

  private void begin(String type, String name, int process, int track) {
    line.setLength(0);
    line.append(separator).append("{\"ph\":\"").append(type).append("\",\"name\":").append(name);
    line.append(",\"pid\":").append(process).append(",\"tid\":").append(track);
    separator = ",\n";
  }

  private void micros(String key, long nanos) {
    long shown = Math.max(0, nanos); // an uncertain clock can put a span before the origin
    line.append(",\"").append(key).append("\":").append(shown / 1000).append('.');
    line.append(shown / 100 % 10).append(shown / 10 % 10).append(shown % 10);
  }

  private void end() {
    try {
      out.write(line.append('}').toString().getBytes(US_ASCII));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String quoted(String text) {
    var json = new StringBuilder("\"");
    for (int n = 0; n < text.length(); n++) {
      char c = text.charAt(n);
      if (c == '"' || c == '\\') {
        json.append('\\').append(c);
      } else if (c < ' ' || c > '~') {
        json.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        json.append(c);
      }
    }
    return json.append('"').toString();
  }
}
