package gcl.programs.commtest;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import gcl.geometry.Box;
import gcl.internal.os.Destination;
import gcl.internal.os.FileKind;
import gcl.programs.commtest.TracerExchange.Scheme;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;

/** {@code --dump}: one rank's fields after an exchange of numbered cells, in NumPy's format 1.0. */
record Dump(CommTestSetup setup, List<Tracers> subdomains) {
  private static final byte[] MAGIC_AND_VERSION = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0};
  private static final int ALIGNMENT = 64;

  /** Returns the folder if it can be made and written, and makes nothing yet. */
  static Path writableFolder(Path folder) {
    Path existing = folder.toAbsolutePath();
    while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
      throw new IllegalArgumentException(
          "--dump=%s cannot be written, as %s is no writable folder; name another"
              .formatted(folder, existing));
    }
    return folder;
  }

  /** Runs one step and writes a file for each subdomain. This is collective, as the step is. */
  void write(Path folder, Scheme scheme, Runnable step) {
    subdomains.forEach(this::number);
    step.run();
    subdomains.forEach(tracers -> write(folder, scheme, tracers));
  }

  private void number(Tracers tracers) {
    Subdomain own = tracers.subdomain();
    int first = tracers.allocated().x0();
    tracers.write(
        (tracer, j, k, row) -> {
          for (int n = 0; n < row.length; n++) {
            long number = setup.domain().number(tracer, own.tile(), first + n, j, k);
            row[n] = own.owned().contains(first + n, j, k) ? (double) number : Double.NaN;
          }
        });
  }

  private void write(Path folder, Scheme scheme, Tracers tracers) {
    Path file = folder.resolve(scheme.key() + "-" + setup.taskNumber(tracers.subdomain()) + ".npy");
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + file, e);
    }
    Destination.write(file, FileKind.NUMPY, out -> save(tracers, file, out));
  }

  private void save(Tracers tracers, Path file, OutputStream out) throws IOException {
    out.write(header(tracers.allocated()));
    var bytes = ByteBuffer.allocate(tracers.allocated().size(X) * Double.BYTES);
    var doubles = bytes.order(LITTLE_ENDIAN).asDoubleBuffer();
    tracers.read(
        (_, _, _, row) -> {
          doubles.put(0, row);
          try {
            out.write(bytes.array());
          } catch (IOException e) {
            throw new UncheckedIOException("cannot write " + file, e);
          }
        });
  }

  private byte[] header(Box box) {
    String description =
        "{'descr': '<f8', 'fortran_order': False, 'shape': (%s, %s, %s, %s), }"
            .formatted(setup.tracers(), setup.domain().ke(), box.size(Y), box.size(X));
    int start = MAGIC_AND_VERSION.length + Short.BYTES;
    int padding = Math.floorMod(-(start + description.length() + 1), ALIGNMENT);
    byte[] text = (description + " ".repeat(padding) + "\n").getBytes(US_ASCII);
    return ByteBuffer.allocate(start + text.length)
        .order(LITTLE_ENDIAN)
        .put(MAGIC_AND_VERSION)
        .putShort((short) text.length)
        .put(text)
        .array();
  }
}
