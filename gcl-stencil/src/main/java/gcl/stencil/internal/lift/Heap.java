package gcl.stencil.internal.lift;

import static gcl.stencil.internal.lift.SymbolicValue.Nothing.NOTHING;

import gcl.stencil.internal.graph.Graph;
import gcl.stencil.internal.graph.Index;
import gcl.stencil.internal.graph.Input;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Refusal;
import gcl.stencil.internal.graph.Region;
import gcl.stencil.internal.graph.Type;
import gcl.stencil.internal.lift.SymbolicValue.Closure;
import gcl.stencil.internal.lift.SymbolicValue.LocalArray;
import gcl.stencil.internal.lift.SymbolicValue.LocalObject;
import gcl.stencil.internal.lift.SymbolicValue.NodeValue;
import gcl.stencil.internal.lift.SymbolicValue.TableRow;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The objects and arrays of a body. Those that it makes dissolve into nodes. The user's can only be
 * read, and give inputs and tables.
 */
final class Heap {
  private final Lifting lifting;
  private final Graph graph;

  Heap(Lifting lifting) {
    this.lifting = lifting;
    this.graph = lifting.graph;
  }

  /** Returns the field that a class declares or inherits. */
  static Field field(Class<?> owner, String name) {
    return findField(owner, name).orElseThrow(() -> new NoSuchFieldError(name));
  }

  SymbolicValue newArray(Class<?> type, List<Integer> lengths) {
    int length = lengths.getFirst();
    if (length < 0 || length > Lifter.MOST_OPERATIONS) {
      throw lifting.refusal(
          "makes an array of %d elements; give it 0 to %d"
              .formatted(length, Lifter.MOST_OPERATIONS));
    }
    List<GuardedVariable> elements = new ArrayList<>();
    while (elements.size() < length) {
      lifting.count();
      elements.add(
          new GuardedVariable(
              lengths.size() == 1
                  ? zero(type.componentType())
                  : newArray(type.componentType(), lengths.subList(1, lengths.size()))));
    }
    return new LocalArray(type, elements);
  }

  /** Returns what {@code clone()} gives of an array. */
  SymbolicValue copy(SymbolicValue array) {
    int length = lifting.constant(length(array), "an array with a length");
    List<GuardedVariable> elements = new ArrayList<>();
    while (elements.size() < length) {
      lifting.count();
      elements.add(
          new GuardedVariable(element(array, new NodeValue(graph.literal(elements.size())))));
    }
    return new LocalArray(requireClass(array), elements);
  }

  SymbolicValue length(SymbolicValue array) {
    return switch (array) {
      case LocalArray local -> new NodeValue(graph.literal(local.elements().size()));
      case TableRow _ ->
          throw lifting.refusal(
              "asks for the length of a row that an index picks; keep that length in a variable");
      default ->
          input(
              new Input.Length(List.class.isAssignableFrom(requireClass(array))),
              Type.INT,
              external(array));
    };
  }

  /** Returns an element of an array, or of a list of the user's. */
  SymbolicValue element(SymbolicValue array, SymbolicValue index) {
    if (array instanceof LocalArray local) {
      return variable(local, index).read(lifting);
    }
    Node at = lifting.number(index);
    if (array instanceof TableRow(Class<?> tableClass, List<Node> path)) {
      return lookup(tableClass, path, at);
    }
    Class<?> type = requireClass(array);
    if (!at.isUniform()) {
      return lookup(type, List.of(external(array)), at);
    }
    try {
      return input(
          new Input.Element(),
          type.isArray() ? Type.of(type.componentType()) : Type.OBJECT,
          external(array),
          at);
    } catch (IndexOutOfBoundsException e) {
      if (lifting.path.isAlways()) {
        throw lifting.refusal(
            "reads outside a table (%s); make the table longer".formatted(e.getMessage()));
      }
      return lookup(
          type, List.of(external(array)), at); // a test on data may keep it from being read
    }
  }

  SymbolicValue setElement(SymbolicValue array, SymbolicValue index, SymbolicValue value) {
    if (!(array instanceof LocalArray local)) {
      throw sideEffect("an array");
    }
    variable(local, index).write(lifting, value);
    return NOTHING;
  }

  SymbolicValue staticField(Field field) {
    requireAccess(field);
    return input(new Input.Variable(field), Type.of(field.getType()));
  }

  SymbolicValue field(SymbolicValue object, Field field) {
    if (object instanceof LocalObject local) {
      return variable(local, field).read(lifting);
    }
    requireClass(object);
    if (Geometry.describes(field.getDeclaringClass())) {
      return Geometry.component(lifting, object, field);
    }
    requireAccess(field);
    return input(new Input.Variable(field), Type.of(field.getType()), external(object));
  }

  SymbolicValue setField(SymbolicValue object, Field field, SymbolicValue value) {
    if (!(object instanceof LocalObject local)) {
      throw sideEffect("the variable " + field.getName());
    }
    variable(local, field).write(lifting, value);
    return NOTHING;
  }

  /** Returns a value as a Java type takes it, which may unbox or widen a number. */
  SymbolicValue coerce(SymbolicValue value, Class<?> type) {
    if (!type.isPrimitive() || type == void.class) {
      return value;
    }
    return lifting.withEach(
        value,
        one ->
            one instanceof NodeValue(Node node) && node.type() == Type.OBJECT
                ? unbox(node, Type.of(type))
                : new NodeValue(graph.convert(lifting.number(one), Type.of(type))));
  }

  /**
   * Returns the class of an object, or empty for null. The graph then holds for that class only.
   */
  Optional<Class<?>> classOf(SymbolicValue object) {
    return switch (object) {
      case LocalObject local -> Optional.of(local.type());
      case LocalArray local -> Optional.of(local.type());
      case Closure closure -> Optional.of(closure.type());
      default ->
          Optional.<Class<?>>ofNullable(
              (Class<?>)
                  graph.pinObject(graph.input(new Input.ClassOf(), Type.OBJECT, external(object))));
    };
  }

  Class<?> requireClass(SymbolicValue object) {
    return classOf(object)
        .orElseThrow(
            () ->
                lifting.refusal(
                    "uses %s that is null; set it before the stencil is made or run"
                        .formatted(
                            external(object)
                                .variableName()
                                .map(name -> "a variable " + name)
                                .orElse("a variable"))));
  }

  /** Returns an object of the user's. The graph then holds for that very object only. */
  Object pin(SymbolicValue object) {
    requireClass(object);
    return Objects.requireNonNull(graph.pinObject(external(object)));
  }

  /** Makes a member of the user's accessible, or says how to allow that. */
  <T extends AccessibleObject & Member> void requireAccess(T member) {
    if (!member.trySetAccessible()) {
      Class<?> owner = member.getDeclaringClass();
      throw lifting.refusal(closed(owner));
    }
  }

  /** Returns the complaint about a class whose module keeps the library out. */
  static String closed(Class<?> type) {
    return "cannot be read, as %s does not open the package %s; add \"opens %2$s to gcl.stencil;\" to its module-info.java"
        .formatted(type.getModule(), type.getPackageName());
  }

  Refusal sideEffect(String what) {
    return lifting.refusal(
        "changes %s outside its body, which is a side effect; declare it inside the body, write to a field, or use Stencil.sum"
            .formatted(what));
  }

  private SymbolicValue unbox(Node wrapper, Type type) {
    Class<?> wrapperClass = requireClass(new NodeValue(wrapper));
    if (!MathCalls.isWrapper(wrapperClass)) {
      throw lifting.refusal(
          "uses an object of the class %s as a number; put its value in a double or a long before the run"
              .formatted(wrapperClass.getSimpleName()));
    }
    return input(new Input.Unboxed(type), type, wrapper);
  }

  private SymbolicValue lookup(Class<?> tableClass, List<Node> path, Node index) {
    if (index.dependsOnData()) {
      throw lifting.refusal(Indices.ON_DATA);
    }
    Class<?> element = tableClass;
    for (int n = 0; n < path.size() && element != null; n++) {
      element = element.componentType();
    }
    if (element == null || !(element.isPrimitive() || element.isArray())) {
      throw lifting.refusal(
          "picks an object by an index; put the numbers that it needs in an array, such as a double[]");
    }
    List<Node> operands = Stream.concat(path.stream(), Stream.of(index)).toList();
    if (element.isArray()) {
      return new TableRow(tableClass, operands);
    }
    // An index that is checked against the box now needs no guard, so it can serve a vector.
    Optional<Index> simple =
        path.size() == 1 && !index.isUniform() ? lifting.indices.ofFixed(index) : Optional.empty();
    if (simple.isPresent()) {
      int length = lifting.constant(length(new NodeValue(path.getFirst())), "a length");
      lifting.indexBounds.add(
          new Region.IndexBound(
              simple.get(),
              length,
              lifting.position(),
              "a table of %d values".formatted(length),
              "change that index or length, or limit the stencil with within()"));
    }
    return new NodeValue(
        graph.lookup(
            tableClass,
            Type.of(element),
            operands,
            simple.isPresent() ? graph.truth(true) : lifting.guard()));
  }

  private GuardedVariable variable(LocalArray array, SymbolicValue index) {
    int at = lifting.constant(index, "an index");
    if (at < 0 || at >= array.elements().size()) {
      throw lifting.refusal(
          "uses element %d of an array of %d; make the array longer"
              .formatted(at, array.elements().size()));
    }
    return array.elements().get(at);
  }

  private GuardedVariable variable(LocalObject object, Field field) {
    return object.fields().computeIfAbsent(field, _ -> new GuardedVariable(zero(field.getType())));
  }

  private SymbolicValue zero(Class<?> type) {
    return new NodeValue(type.isPrimitive() ? graph.literal(Type.of(type), 0) : graph.object(null));
  }

  private SymbolicValue input(Input input, Type type, Node... operands) {
    return new NodeValue(graph.input(input, type, operands));
  }

  private Node external(SymbolicValue object) {
    if (object instanceof NodeValue(Node node) && node.type() == Type.OBJECT) {
      return node;
    }
    throw lifting.refusal(
        "uses a number or an object of its own where it needs one from outside; make that object before the run");
  }

  private static Optional<Field> findField(Class<?> owner, String name) {
    return Stream.of(owner.getDeclaredFields())
        .filter(field -> field.getName().equals(name))
        .findAny()
        .or(
            () ->
                Stream.concat(
                        Stream.of(owner.getInterfaces()), Stream.ofNullable(owner.getSuperclass()))
                    .flatMap(parent -> findField(parent, name).stream())
                    .findFirst());
  }
}
