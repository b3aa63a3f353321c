package gcl.stencil.internal.lift;

import gcl.geometry.Box;
import gcl.grid.BlockField;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.memory.Layout;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Type;
import gcl.stencil.internal.lift.SymbolicValue.NodeValue;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * The library's objects that only describe a grid, such as a {@code Box}. They never change, so a
 * body's questions to them are answered while it is lifted.
 */
final class Geometry {
  private static final Set<String> PACKAGES =
      Set.of(Box.class.getPackageName(), Layout.class.getPackageName());

  /** The methods of grids and fields that return a description. */
  private static final Set<String> QUESTIONS =
      Set.of(
          "grid",
          "domain",
          "owned",
          "allocated",
          "interior",
          "halo",
          "layout",
          "decomposition",
          "tile",
          "on",
          "toLocal",
          "toGlobal");

  private Geometry() {}

  /** Returns whether the variables of a class are descriptions. */
  static boolean describes(Class<?> type) {
    return PACKAGES.contains(type.getPackageName()) || type == Grid.class;
  }

  /** Returns whether a method only gives a description. */
  static boolean isQuery(Method method) {
    Class<?> owner = method.getDeclaringClass();
    if (owner == Grid.class || owner == GridField.class || owner == BlockField.class) {
      return QUESTIONS.contains(method.getName());
    }
    if (owner == String.class) { // as a switch on a string asks
      return Set.of("hashCode", "equals").contains(method.getName());
    }
    return owner == Enum.class
        ? method.getName().equals("ordinal")
        : PACKAGES.contains(owner.getPackageName()) && method.getReturnType() != void.class;
  }

  /** Returns a variable of a description, through the accessor that has its name. */
  static SymbolicValue component(Lifting lifting, SymbolicValue object, Field field) {
    try {
      return ask(lifting, field.getDeclaringClass().getMethod(field.getName()), List.of(object));
    } catch (NoSuchMethodException _) {
      throw lifting.refusal(
          "passes a cell's index to a %s, which cannot be compiled; compute the result from the indices yourself"
              .formatted(field.getDeclaringClass().getSimpleName()));
    }
  }

  /** Returns whether a call has arguments that {@link #ask} takes. */
  static boolean canAsk(Method method, List<SymbolicValue> arguments) {
    return Modifier.isPublic(method.getModifiers())
        && arguments.stream()
            .allMatch(
                argument ->
                    argument instanceof NodeValue(Node node)
                        && node.isUniform()
                        && (node.type() == Type.OBJECT || node.type() == Type.INT));
  }

  /** Calls a method now. Its receiver, if it has one, is the first argument. */
  static SymbolicValue ask(Lifting lifting, Method method, List<SymbolicValue> arguments) {
    List<Object> objects = new ArrayList<>();
    for (SymbolicValue argument : arguments) {
      objects.add(
          argument instanceof NodeValue(Node node) && node.type() == Type.INT
              ? lifting.constant(argument, "an argument")
              : lifting.heap.pin(argument));
    }
    Object answer;
    try {
      answer =
          method.invoke(
              Modifier.isStatic(method.getModifiers()) ? null : objects.removeFirst(),
              objects.toArray());
    } catch (ReflectiveOperationException e) {
      throw lifting.refusal(
          "calls %s, which throws %s; mend that call".formatted(method.getName(), e.getCause()));
    }
    Type type = Type.of(method.getReturnType());
    return new NodeValue(
        type == Type.OBJECT
            ? lifting.graph.object(answer)
            : lifting.graph.unboxed(type, Objects.requireNonNull(answer)));
  }
}
