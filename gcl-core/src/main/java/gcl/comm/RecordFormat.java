package gcl.comm;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A record as its components in order. It is rebuilt by its constructor, whose checks thus run. */
final class RecordFormat<R> {
  private static final Codec<Boolean> BOOLEAN =
      Codec.of((value, out) -> out.writeBoolean(value), DataInput::readBoolean);
  private static final Codec<Byte> BYTE =
      Codec.of((value, out) -> out.writeByte(value), DataInput::readByte);
  private static final Codec<Short> SHORT =
      Codec.of((value, out) -> out.writeShort(value), DataInput::readShort);
  private static final Codec<Character> CHAR =
      Codec.of((value, out) -> out.writeChar(value), DataInput::readChar);
  private static final Codec<Float> FLOAT =
      Codec.INT.map(Float::intBitsToFloat, Float::floatToRawIntBits);

  private static final Map<Class<?>, Codec<?>> PLAIN =
      Map.ofEntries(
          Map.entry(Boolean.class, BOOLEAN),
          Map.entry(Byte.class, BYTE),
          Map.entry(Short.class, SHORT),
          Map.entry(Character.class, CHAR),
          Map.entry(Integer.class, Codec.INT),
          Map.entry(Long.class, Codec.LONG),
          Map.entry(Float.class, FLOAT),
          Map.entry(Double.class, Codec.DOUBLE),
          Map.entry(String.class, Codec.STRING),
          Map.entry(byte[].class, Codec.BYTES),
          Map.entry(short[].class, Codec.SHORTS),
          Map.entry(int[].class, Codec.INTS),
          Map.entry(long[].class, Codec.LONGS),
          Map.entry(float[].class, Codec.FLOATS),
          Map.entry(double[].class, Codec.DOUBLES));

  private record Part(Method accessor, Codec<Object> codec) {}

  private final Class<R> type;
  private final List<Class<?>> enclosing;
  private final Constructor<R> constructor;
  private final List<Part> parts = new ArrayList<>();

  private RecordFormat(Class<R> type, List<Class<?>> outer) throws NoSuchMethodException {
    this.type = type;
    enclosing = new ArrayList<>(outer);
    enclosing.add(type);
    RecordComponent[] components = type.getRecordComponents();
    Class<?>[] types =
        Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
    constructor = opened(type.getDeclaredConstructor(types));
    for (RecordComponent component : components) {
      @SuppressWarnings("unchecked") // it only ever sees this component's values
      var codec = (Codec<Object>) codec(component.getGenericType(), component.getName());
      parts.add(new Part(opened(component.getAccessor()), codec));
    }
  }

  /** Returns the codec of a record that lies within the records {@code outer}. */
  static <R> Codec<R> of(Class<R> type, List<Class<?>> outer) {
    if (!type.isRecord()) {
      throw new IllegalArgumentException(type.getName() + " is no record; use Codec.of");
    }
    try {
      var format = new RecordFormat<>(type, outer);
      return Codec.of(format::write, format::read);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("a record always has its canonical constructor", e);
    }
  }

  private Codec<?> codec(Type part, String name) {
    if (part instanceof Class<?> plain) {
      Codec<?> codec = PLAIN.get(MethodType.methodType(plain).wrap().returnType());
      if (codec != null) {
        return codec;
      } else if (plain.isEnum()) {
        List<Object> constants = List.of((Object[]) plain.getEnumConstants());
        return Codec.INT.map(constants::get, constants::indexOf);
      } else if (plain.isRecord() && !enclosing.contains(plain)) {
        return of(plain, enclosing);
      }
    } else if (part instanceof ParameterizedType list && list.getRawType().equals(List.class)) {
      return codec(list.getActualTypeArguments()[0], name).list();
    }
    throw new IllegalArgumentException(
        "component %s of %s holds a %s, for which there is no codec; write one with Codec.of"
            .formatted(name, type.getSimpleName(), part.getTypeName()));
  }

  private <M extends AccessibleObject> M opened(M member) {
    if (!member.trySetAccessible()) {
      throw new IllegalArgumentException(
          "%s is hidden in its module; add \"opens %s to gcl.core;\" or use Codec.of"
              .formatted(type.getName(), type.getPackageName()));
    }
    return member;
  }

  private void write(R value, DataOutput out) throws IOException {
    for (Part part : parts) {
      try {
        Object component = part.accessor.invoke(value);
        if (component == null) {
          throw new IOException(
              "component %s of %s is null"
                  .formatted(part.accessor.getName(), type.getSimpleName()));
        }
        part.codec.write(component, out);
      } catch (ReflectiveOperationException e) {
        throw refusal(e);
      }
    }
  }

  private R read(DataInput in) throws IOException {
    Object[] components = new Object[parts.size()];
    for (int n = 0; n < components.length; n++) {
      components[n] = parts.get(n).codec.read(in);
    }
    try {
      return constructor.newInstance(components);
    } catch (ReflectiveOperationException e) {
      throw refusal(e);
    }
  }

  private IOException refusal(ReflectiveOperationException e) {
    return new IOException(
        type.getSimpleName() + " threw " + Objects.requireNonNullElse(e.getCause(), e), e);
  }
}
