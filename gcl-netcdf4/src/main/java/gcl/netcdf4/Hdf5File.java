package gcl.netcdf4;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;

import gcl.internal.netcdf.Attribute;
import gcl.internal.netcdf.Chunks;
import gcl.internal.netcdf.Format;
import gcl.internal.netcdf.Header;
import gcl.internal.netcdf.Names;
import gcl.internal.netcdf.NetcdfFile;
import gcl.internal.netcdf.Variable;
import io.jhdf.HdfFile;
import io.jhdf.api.Dataset;
import io.jhdf.api.Group;
import io.jhdf.api.Node;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.object.datatype.StringData;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The groups and variables of a NetCDF-4 file. Links, which can name other files, are not followed.
 */
final class Hdf5File implements NetcdfFile {
  /** NetCDF puts this before a variable that has a dimension's name but is not its coordinate. */
  private static final String NON_COORDINATE = "^_nc4_non_coord_";

  private final MetadataChannel channel;
  private final HdfFile hdf5;
  private final Map<String, List<Attribute>> groups = new TreeMap<>();
  private final List<Found> found = new ArrayList<>();
  private final Set<Long> groupAddresses = new HashSet<>();

  /** The variables by their paths, also those of types that cannot be read. */
  private final Map<String, DatasetBase> datasets = new HashMap<>();

  /** Those that have been read, each with its index of chunks. */
  private final Map<String, Hdf5Variable> opened = new HashMap<>();

  private final Header header;

  private record Found(String path, DatasetBase dataset) {}

  /** Is called within {@link MetadataChannel#parse}. */
  Hdf5File(MetadataChannel channel) {
    this.channel = channel;
    this.hdf5 = new HdfFile(channel, URI.create("file:/")); // the name is only for its log
    long end = hdf5.getHdfBackingStorage().getSuperblock().getEndOfFileAddress();
    if (end > channel.size()) {
      throw new UnreadableException(
          "it is truncated: it has %d of %d bytes; use another copy of it"
              .formatted(channel.size(), end));
    }
    visit(hdf5, "");
    var scales = new DimensionScales(found.stream().<Dataset>map(Found::dataset).toList());
    List<Variable> variables = new ArrayList<>();
    for (Found each : found) {
      DatasetBase dataset = each.dataset;
      if (DimensionScales.isVariable(dataset)) {
        datasets.put(each.path, dataset);
        StoredType.of(dataset.getDataType())
            .map(
                stored ->
                    new Variable(
                        each.path, stored.type(), scales.of(dataset), Hdf5Attributes.of(dataset)))
            .ifPresent(variables::add);
      }
    }
    this.header =
        new Header(
            Format.NETCDF4,
            scales.records(),
            scales.all(),
            attributesOfGroup(""),
            List.copyOf(variables));
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public Variable variable(String name) {
    if (header.variable(name).isEmpty()) {
      explainAbsence(name);
    }
    return header.require(name);
  }

  @Override
  public List<Attribute> attributesOfGroup(String group) {
    List<Attribute> attributes = groups.get(Names.normal(group).replaceAll("^/|/$", ""));
    if (attributes == null) {
      throw new UnreadableException(
          "it has no group \"%s\"; choose among %s"
              .formatted(group, groups.keySet().stream().map(path -> "/" + path).toList()));
    }
    return attributes;
  }

  @Override
  public Chunks chunks(Variable variable) throws IOException {
    Hdf5Variable stored = opened.get(variable.name());
    if (stored == null) {
      DatasetBase dataset = Objects.requireNonNull(datasets.get(variable.name()));
      long[] shape = variable.dimensions().stream().mapToLong(header::length).toArray();
      stored =
          channel.parse(
              () ->
                  new Hdf5Variable(variable, shape, dataset, hdf5.getHdfBackingStorage(), channel));
      opened.put(variable.name(), stored);
    }
    return stored.chunks();
  }

  @Override
  public Optional<Function<long[], String>> strings(Variable variable) throws IOException {
    DatasetBase dataset = Objects.requireNonNull(datasets.get(variable.name()));
    return dataset.getDataType() instanceof StringData fixed && fixed.getSize() == 1
        ? Optional.empty()
        : Optional.of(channel.parse(() -> new Hdf5Strings(variable.name(), dataset))::at);
  }

  private void explainAbsence(String name) {
    if (datasets.containsKey(name)) {
      throw new UnreadableException(
          "\"%s\" has a compound, variable-length, opaque or unusual type; name a variable of numbers"
              .formatted(name));
    }
    // NetCDF marks its names as ASCII. Two that jHDF garbles alike cannot be told apart.
    if (datasets.containsKey(new String(Names.normal(name).getBytes(UTF_8), US_ASCII))) {
      throw new UnreadableException(
          "jHDF cannot read the letters of \"%s\" that are not ASCII; rename it with: ncrename -v OLD,NEW FILE.nc"
              .formatted(name));
    }
  }

  /** Goes by address, which is nearly the order in which things were defined. */
  private void visit(Group group, String path) {
    if (!groupAddresses.add(group.getAddress())) {
      return;
    }
    groups.put(path, Hdf5Attributes.of(group));
    List<Node> children =
        group.getChildren().values().stream()
            .filter(child -> !child.isLink())
            .sorted(comparingLong(Node::getAddress))
            .toList();
    for (Node child : children) {
      if (child instanceof DatasetBase dataset) {
        found.add(new Found(path(path, child), dataset));
      }
    }
    for (Node child : children) {
      if (child instanceof Group inner) {
        visit(inner, path(path, child));
      }
    }
  }

  private static String path(String group, Node child) {
    return Names.path(group, Names.printable(child.getName().replaceFirst(NON_COORDINATE, "")));
  }
}
