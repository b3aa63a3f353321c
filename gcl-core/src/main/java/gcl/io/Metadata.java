package gcl.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import gcl.internal.netcdf.Attribute;
import gcl.internal.netcdf.Names;
import gcl.internal.netcdf.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Named texts and numbers, which a file keeps as NetCDF attributes: a field's units, or a solver's
 * step and time. Numbers are kept bit for bit. It is immutable.
 *
 * <p>A getter throws {@link IllegalArgumentException} if the name is missing, or the value does not
 * fit the type asked for.
 */
public final class Metadata {
  /** No values. */
  public static final Metadata NONE = new Metadata(List.of());

  /** The conventions give these the type of their variable. */
  private static final String OF_VALUES = "_FillValue|missing_value|valid_(min|max|range)";

  final List<Attribute> attributes;

  Metadata(List<Attribute> attributes) {
    this.attributes = List.copyOf(attributes);
  }

  /** Returns one text. */
  public static Metadata of(String name, String text) {
    return NONE.with(name, text);
  }

  /** Returns one integer, or one list of them. */
  public static Metadata of(String name, long... values) {
    return NONE.with(name, values);
  }

  /** Returns one floating-point number, or one list of them. */
  public static Metadata of(String name, double... values) {
    return NONE.with(name, values);
  }

  /** Returns these values and a text, which replaces any value of that name. */
  public Metadata with(String name, String text) {
    if (text.contains("\0") || !UTF_8.newEncoder().canEncode(text)) {
      throw new IllegalArgumentException(
          "\"%s\" holds a zero character or half a surrogate pair; keep binary data as numbers"
              .formatted(name));
    }
    return with(Attribute.of(Names.checked(name), text));
  }

  /** Returns a copy with these integers, which replace any value of that name. */
  public Metadata with(String name, long... values) {
    return with(Attribute.of(Names.checked(name), ValueType.INT64, values));
  }

  /** Returns a copy with these floating-point numbers, which replace any value of that name. */
  public Metadata with(String name, double... values) {
    long[] bits = Arrays.stream(values).mapToLong(Double::doubleToRawLongBits).toArray();
    return with(Attribute.of(Names.checked(name), ValueType.DOUBLE, bits));
  }

  /** Returns the names, in order. */
  public List<String> names() {
    return attributes.stream().map(Attribute::name).toList();
  }

  /** Returns whether there is a value of this name. */
  public boolean contains(String name) {
    return Attribute.find(attributes, Names.normal(name)).isPresent();
  }

  /** Returns a text. */
  public String getString(String name) {
    Attribute attribute = get(name);
    if (attribute.type() != ValueType.CHAR) {
      throw new IllegalArgumentException(
          "\"%s\" holds numbers, not text; use getDoubles".formatted(name));
    }
    return attribute.text();
  }

  /** Returns a single whole number. */
  public int getInt(String name) {
    return (int) single(name, ValueType.INT);
  }

  /** Returns a single whole number. */
  public long getLong(String name) {
    return single(name, ValueType.INT64);
  }

  /** Returns a single number. */
  public double getDouble(String name) {
    return Double.longBitsToDouble(single(name, ValueType.DOUBLE));
  }

  /** Returns a list of whole numbers. */
  public long[] getLongs(String name) {
    return get(name).as(ValueType.INT64).values();
  }

  /** Returns a list of numbers. */
  public double[] getDoubles(String name) {
    long[] bits = get(name).as(ValueType.DOUBLE).values();
    return Arrays.stream(bits).mapToDouble(Double::longBitsToDouble).toArray();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Metadata that && attributes.equals(that.attributes);
  }

  @Override
  public int hashCode() {
    return attributes.hashCode();
  }

  @Override
  public String toString() {
    return attributes.toString();
  }

  /** Returns these values and others, which replace any of their names. */
  Metadata and(Metadata others) {
    Metadata all = this;
    for (Attribute attribute : others.attributes) {
      all = all.with(attribute);
    }
    return all;
  }

  /** Returns these values, and those of the defaults whose names they lack. */
  Metadata or(Metadata defaults) {
    return and(
        new Metadata(defaults.attributes.stream().filter(each -> !contains(each.name())).toList()));
  }

  /** Returns these as the attributes of a variable of some type. */
  List<Attribute> ofVariable(ValueType type) {
    List<Attribute> typed =
        attributes.stream()
            .map(each -> each.name().matches(OF_VALUES) ? each.as(type) : each)
            .toList();
    if (Attribute.find(typed, "_FillValue").filter(fill -> fill.count() != 1).isPresent()) {
      throw new IllegalArgumentException("_FillValue is no single number; give it one");
    }
    return typed;
  }

  private Metadata with(Attribute attribute) {
    var all = new ArrayList<>(attributes);
    all.removeIf(each -> each.name().equals(attribute.name()));
    all.add(attribute);
    return new Metadata(all);
  }

  private long single(String name, ValueType type) {
    long[] values = get(name).as(type).values();
    if (values.length != 1) {
      throw new IllegalArgumentException(
          "\"%s\" holds %d numbers, not one; use getLongs or getDoubles"
              .formatted(name, values.length));
    }
    return values[0];
  }

  private Attribute get(String name) {
    return Attribute.find(attributes, Names.normal(name))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "there is no value \"%s\"; choose among %s".formatted(name, names())));
  }
}
