package gcl.io;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.GridField;
import gcl.internal.field.GridAccess;
import gcl.internal.field.Replicas;
import gcl.internal.netcdf.Attribute;
import gcl.internal.netcdf.Header;
import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import gcl.internal.os.Scratch;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Checks that an earlier run's file describes the records that this run will add to it.
 *
 * @param header that of the earlier run's file
 */
record Resumption(CollectiveFile file, Header header, OutputContents contents) {
  /** These tell how a file came about, so each run may have its own. */
  private static final String PROVENANCE = "history|comment|date_.*";

  /** Throws on every rank, with both values, if this run would describe the file otherwise. */
  void requireSame(Header wanted) {
    file.errors.onFirst(
        () -> {
          requireSameVariables(wanted);
          contents.axes().forEachStretch(header, this::requireSameCoordinates);
        });
    try (var reader = new AggregatedReader(file)) {
      contents
          .constants(header)
          .forEach(
              each ->
                  PlainFields.read(each.tile(), field -> requireSameConstant(reader, field, each)));
    }
  }

  private void requireSameVariables(Header wanted) {
    for (Variable described : wanted.variables()) {
      if (header.variable(described.name()).isEmpty()
          && wanted.variables().size() > header.variables().size()) {
        throw different("no \"" + described.name() + "\"", described.toString());
      }
    }
    for (int n = 0; n < Math.max(header.variables().size(), wanted.variables().size()); n++) {
      if (!variable(header, n).equals(variable(wanted, n))) {
        throw different(variable(header, n), variable(wanted, n));
      }
    }
    for (Variable described : wanted.variables()) {
      List<Attribute> found = header.require(described.name()).attributes();
      Stream.concat(found.stream(), described.attributes().stream())
          .forEach(
              each ->
                  requireSameAttribute(
                      described.name() + ":", each.name(), found, described.attributes()));
    }
    // Tools add attributes of their own to the file's, which say nothing about the records.
    for (Attribute each : wanted.attributes()) {
      requireSameAttribute("", each.name(), header.attributes(), wanted.attributes());
    }
  }

  private static String variable(Header of, int n) {
    return n < of.variables().size() ? of.variables().get(n).toString() : "no further variable";
  }

  private static void requireSameAttribute(
      String owner, String name, List<Attribute> found, List<Attribute> described) {
    Optional<Attribute> theirs = Attribute.find(found, name).map(Attribute::narrowed);
    Optional<Attribute> ours = Attribute.find(described, name).map(Attribute::narrowed);
    boolean mayDiffer =
        name.matches(PROVENANCE)
            || (theirs.isEmpty() && name.matches(OutputContents.ADDED_ATTRIBUTES));
    if (!theirs.equals(ours) && !mayDiffer) {
      boolean showType = theirs.map(Attribute::toString).equals(ours.map(Attribute::toString));
      throw different(
          attribute(owner, name, theirs, showType), attribute(owner, name, ours, showType));
    }
  }

  private static String attribute(
      String owner, String name, Optional<Attribute> attribute, boolean showType) {
    return attribute
        .map(each -> (showType ? each.type() + " " : "") + owner + each)
        .orElse("no " + owner + name);
  }

  private void requireSameCoordinates(Variable variable, long first, MemorySegment ours)
      throws IOException {
    var theirs = MemorySegment.ofArray(new byte[(int) ours.byteSize()]);
    file.read(variable.begin() + first * Double.BYTES, theirs);
    long at = theirs.mismatch(ours);
    if (at >= 0) {
      String point = "%s[%d] = ".formatted(variable.name(), first + at / Double.BYTES);
      throw different(
          "other coordinates, with " + point + value(variable, theirs, at),
          point + value(variable, ours, at));
    }
  }

  private void requireSameConstant(AggregatedReader reader, GridField field, StoredField constant) {
    Variable variable = constant.variable();
    boolean isOriginal = new Replicas(GridAccess.storage(field)).isOriginal();
    try (var staging = new Scratch();
        var buffer = new Scratch()) {
      var cells = new FieldPacker(field, staging);
      reader.read(
          variable,
          field,
          ByteObserver.NONE,
          (part, tile, theirs) -> {
            if (!isOriginal) {
              return;
            }
            MemorySegment ours = buffer.take(theirs.byteSize());
            cells.pack(tile, ours, part.byteLayout().packed(tile), 0, constant.encoder());
            long at = theirs.mismatch(ours);
            if (at >= 0) {
              String cell =
                  "%s%s = ".formatted(variable.name(), cell(constant, tile, part.byteLayout(), at));
              throw different(
                  "the constant " + cell + value(variable, theirs, at),
                  cell + value(variable, ours, at));
            }
          });
    }
  }

  /** Returns a text such as {@code [y=2, x=5]} for a byte of a packed piece. */
  private static List<String> cell(
      StoredField constant, Box piece, ByteLayout byteLayout, long at) {
    GridField field = constant.tile().anyPart();
    List<String> indices = new ArrayList<>();
    for (Axis axis : Schema.axes(field)) {
      long index =
          piece.begin(axis) + at / byteLayout.packed(piece).stride(axis) % piece.size(axis);
      indices.add(axis + "=" + index);
    }
    if (field.layout().components() > 1) {
      indices.add("component=" + at % byteLayout.cellBytes() / constant.variable().type().bytes());
    }
    return indices;
  }

  private static String value(Variable variable, MemorySegment values, long at) {
    ValueType type = variable.type();
    return type.print(type.get(values, at - at % type.bytes()));
  }

  private static IllegalArgumentException different(String theirs, String ours) {
    return new IllegalArgumentException(
        "it has %s but this run writes %s; name another file, or start a new one with create()"
            .formatted(theirs, ours));
  }
}
