package gcl.io;

import gcl.internal.netcdf.Attribute;
import gcl.internal.netcdf.Format;
import gcl.internal.netcdf.Header;
import gcl.internal.netcdf.PartialCrc;
import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The attributes that make a CDF-5 file a checkpoint, as docs/checkpoints.md describes them. Every
 * version that was ever written must open for good.
 */
final class CheckpointFormat {
  /** Version 2 adds meshes and particles. A file that has none keeps version 1. */
  private static final int NEWEST = 2;

  private static final String RESERVED = "gcl_";

  /** Begins the name of the attribute that counts a set of particles. */
  static final String PARTICLES = "gcl_particles_";

  private static final String VERSION = "gcl_checkpoint_version";
  private static final String HEADER_CRC = "gcl_header_crc32c";
  private static final String DATA_CRC = "gcl_crc32c";

  private CheckpointFormat() {}

  /** Returns a checkpoint's header, with all checksums zero. */
  static Header layOut(Metadata scalars, Metadata particleCounts, List<Variable> variables) {
    for (String name : scalars.names()) {
      if (name.startsWith(RESERVED)) {
        throw new IllegalArgumentException(
            "names that begin with %s are the library's; rename \"%s\"".formatted(RESERVED, name));
      }
    }
    List<Attribute> attributes = new ArrayList<>();
    boolean isGridsAlone =
        particleCounts.attributes.isEmpty()
            && variables.stream().noneMatch(each -> each.name().startsWith(Schema.IDS_PREFIX));
    attributes.add(Attribute.of(VERSION, ValueType.INT, isGridsAlone ? 1 : NEWEST));
    attributes.add(crc(HEADER_CRC, 0));
    attributes.addAll(particleCounts.attributes);
    attributes.addAll(scalars.attributes);
    return Header.layOut(
        Format.CDF5, attributes, variables.stream().map(each -> withCrc(each, 0)).toList());
  }

  /** Returns that header with its variables' checksums, and its own. */
  static Header seal(Header draft, int[] crcs) {
    List<Variable> variables =
        IntStream.range(0, crcs.length)
            .mapToObj(n -> withCrc(draft.variables().get(n), crcs[n]))
            .toList();
    return sealed(new Header(Format.CDF5, 0, draft.dimensions(), draft.attributes(), variables));
  }

  /** Throws unless the file is a checkpoint of a known version, whose header is as written. */
  static void requireSealed(Header header, CollectiveFile file) throws IOException {
    var attributes = new Metadata(header.attributes());
    if (!attributes.contains(VERSION)) {
      throw new IllegalArgumentException(
          "it is a NetCDF file with no %s, so no checkpoint; read it with NetcdfReader"
              .formatted(VERSION));
    }
    long version = attributes.getLong(VERSION);
    if (version > NEWEST) {
      throw new IllegalArgumentException(
          "its format has version %d, and this library reads up to %d; use a newer GCL4J"
              .formatted(version, NEWEST));
    }
    byte[] expected = sealed(header).encode();
    if (!attributes.contains(HEADER_CRC) || !Arrays.equals(expected, file.start(expected.length))) {
      throw new IllegalArgumentException(
          "it is corrupted: its header does not match its checksum; use another copy of it");
    }
  }

  static Metadata scalars(Header header) {
    return new Metadata(
        header.attributes().stream().filter(each -> !each.name().startsWith(RESERVED)).toList());
  }

  /** Returns the CRC that a variable's values should have. */
  static int crc(Variable variable) {
    return (int) new Metadata(variable.attributes()).getLong(DATA_CRC);
  }

  private static Header sealed(Header header) {
    return withCrc(header, PartialCrc.of(withCrc(header, 0).encode()));
  }

  private static Header withCrc(Header header, int crc) {
    List<Attribute> attributes =
        header.attributes().stream()
            .map(each -> each.name().equals(HEADER_CRC) ? crc(HEADER_CRC, crc) : each)
            .toList();
    return new Header(
        Format.CDF5, header.records(), header.dimensions(), attributes, header.variables());
  }

  private static Variable withCrc(Variable variable, int crc) {
    return variable.withAttributes(List.of(crc(DATA_CRC, crc)));
  }

  private static Attribute crc(String name, int crc) {
    return Attribute.of(name, ValueType.UINT, Integer.toUnsignedLong(crc));
  }
}
