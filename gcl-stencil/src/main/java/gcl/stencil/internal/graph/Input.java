package gcl.stencil.internal.graph;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A way to find a number or an object among the user's. It is asked again at each run, where it
 * allocates nothing. A number is encoded as {@link UniformArithmetic} describes.
 */
public sealed interface Input {
  /** Returns whether a holder gives the same value ever after it is constructed. */
  default boolean isFinal() {
    return false;
  }

  /** Returns the number that {@code holder} has, at {@code index} if it has many. */
  default long number(@Nullable Object holder, int index) {
    throw new UnsupportedOperationException(this + " gives no number");
  }

  /** Returns the object that {@code holder} has, at {@code index} if it has many. */
  default @Nullable Object object(@Nullable Object holder, int index) {
    throw new UnsupportedOperationException(this + " gives no object");
  }

  /** A variable of an object or a class, which has been made accessible. */
  record Variable(Field field) implements Input {
    @Override
    public boolean isFinal() {
      return Modifier.isFinal(field.getModifiers());
    }

    @Override
    public long number(@Nullable Object holder, int index) {
      try {
        return switch (Type.of(field.getType())) {
          case DOUBLE -> UniformArithmetic.bits(field.getDouble(holder));
          case FLOAT -> UniformArithmetic.bits(field.getFloat(holder));
          default ->
              field.getType() == boolean.class
                  ? UniformArithmetic.bits(field.getBoolean(holder))
                  : field.getLong(holder);
        };
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public @Nullable Object object(@Nullable Object holder, int index) {
      try {
        return field.get(holder);
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  /** An element of an array or a list. */
  record Element() implements Input {
    @Override
    public long number(@Nullable Object holder, int index) {
      return switch (Objects.requireNonNull(holder)) {
        case double[] array -> UniformArithmetic.bits(array[index]);
        case float[] array -> UniformArithmetic.bits(array[index]);
        case int[] array -> array[index];
        case boolean[] array -> UniformArithmetic.bits(array[index]);
        default -> Array.getLong(holder, index);
      };
    }

    @Override
    public @Nullable Object object(@Nullable Object holder, int index) {
      return holder instanceof List<?> list
          ? list.get(index)
          : ((Object[]) Objects.requireNonNull(holder))[index];
    }
  }

  /** The length of an array, or the size of a list. */
  record Length(boolean ofList) implements Input {
    @Override
    public boolean isFinal() {
      return !ofList;
    }

    @Override
    public long number(@Nullable Object holder, int index) {
      return holder instanceof List<?> list ? list.size() : Array.getLength(holder);
    }
  }

  /** The value of a {@code Double} or another wrapper, as this type. */
  record Unboxed(Type type) implements Input {
    @Override
    public boolean isFinal() {
      return true;
    }

    @Override
    public long number(@Nullable Object holder, int index) {
      return UniformArithmetic.unbox(type, Objects.requireNonNull(holder));
    }
  }

  /** The class of an object, or null for null. */
  record ClassOf() implements Input {
    @Override
    public boolean isFinal() {
      return true;
    }

    @Override
    public @Nullable Object object(@Nullable Object holder, int index) {
      return holder == null ? null : holder.getClass();
    }
  }
}
