package gcl.stencil.internal.lift;

import static gcl.stencil.internal.lift.SymbolicValue.Nothing.NOTHING;

import gcl.grid.GridField;
import gcl.sparse.SparseGrid;
import gcl.stencil.internal.graph.Graph;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Refusal;
import gcl.stencil.internal.lift.SymbolicValue.Closure;
import gcl.stencil.internal.lift.SymbolicValue.ListCursor;
import gcl.stencil.internal.lift.SymbolicValue.LocalObject;
import gcl.stencil.internal.lift.SymbolicValue.NodeValue;
import java.io.PrintStream;
import java.lang.classfile.TypeKind;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lifts a call: the user's methods are inlined, and the few others that are known become nodes. */
final class CallInliner {
  /** The library's packages whose methods communicate, or change something. */
  private static final Pattern LIBRARY =
      Pattern.compile("gcl(\\.(comm|global|grid|halo|io|particle|sparse|window|internal\\..*))?");

  private record Signature(Class<?> owner, String name, MethodType type) {}

  /** What has been looked up. All regions of a body share it, as they call the same methods. */
  static final class Cache {
    private final Map<Signature, MethodCode> codes = new HashMap<>();
    private final Map<List<?>, Method> dispatched = new HashMap<>();
  }

  private final Lifting lifting;
  private final Heap heap;
  private final MathCalls math;
  private final Cache cache;

  CallInliner(Lifting lifting, Cache cache) {
    this.cache = cache;
    this.lifting = lifting;
    this.heap = lifting.heap;
    this.math = new MathCalls(lifting);
  }

  /** Returns the result of a call. Its receiver, if it has one, is the first argument. */
  SymbolicValue invoke(Target target, List<SymbolicValue> arguments) {
    return switch (target.kind()) {
      case STATIC -> invoke(target, target.owner(), arguments);
      case NEW -> {
        var object = new LocalObject(target.owner(), new HashMap<>());
        invoke(
            new Target(Target.Kind.SPECIAL, target.owner(), target.name(), target.type()),
            concat(List.of(object), arguments));
        yield object;
      }
      case SPECIAL, VIRTUAL ->
          lifting.withEach(
              arguments.getFirst(),
              receiver -> invokeOn(receiver, target, concat(List.of(receiver), rest(arguments))));
    };
  }

  /** Returns the result of a lambda. */
  SymbolicValue call(Closure closure, List<SymbolicValue> arguments, Class<?> resultType) {
    List<SymbolicValue> all = concat(closure.captured(), arguments);
    List<Class<?>> types = closure.target().arguments();
    List<SymbolicValue> coerced =
        IntStream.range(0, all.size())
            .mapToObj(n -> heap.coerce(all.get(n), types.get(n)))
            .toList();
    return heap.coerce(invoke(closure.target(), coerced), resultType);
  }

  private SymbolicValue invokeOn(
      SymbolicValue receiver, Target target, List<SymbolicValue> arguments) {
    Class<?> owner = target.owner();
    if (target.name().equals("<init>")) {
      return owner == Object.class || owner == Record.class
          ? NOTHING
          : inline(target, owner, arguments);
    }
    if (PrintStream.class.isAssignableFrom(owner)) {
      throw lifting.refusal(
          "prints, which is a side effect; to watch a body, call it from a plain loop");
    }
    if (receiver instanceof ListCursor cursor) {
      return advance(cursor, target);
    }
    if (target.name().equals("clone")
        && (owner.isArray() || heap.requireClass(receiver).isArray())) {
      return heap.copy(receiver);
    }
    if (MathCalls.isWrapper(owner) && target.name().endsWith("Value")) {
      Class<?> result = target.type().returnType();
      return new NodeValue(
          lifting.graph.cast(lifting.number(heap.coerce(receiver, result)), TypeKind.from(result)));
    }
    Class<?> type = heap.requireClass(receiver);
    if (List.class.isAssignableFrom(type) && isJdk(type)) {
      return onList(receiver, target, arguments);
    }
    if ((receiver instanceof Closure || type.isHidden())
        && Modifier.isAbstract(
            dispatch(target, receiver instanceof Closure ? type : owner).getModifiers())) {
      Closure closure =
          receiver instanceof Closure own ? own : Lambdas.open(lifting, heap.pin(receiver), owner);
      return call(closure, rest(arguments), target.type().returnType());
    }
    return invoke(target, type, arguments);
  }

  private SymbolicValue invoke(Target target, Class<?> receiver, List<SymbolicValue> arguments) {
    Method method = dispatch(target, receiver);
    Class<?> owner = method.getDeclaringClass();
    if (GridField.class.isAssignableFrom(owner)
        && (target.name().equals("get") || target.name().equals("set"))) {
      var field = (GridField) heap.pin(arguments.getFirst());
      return target.name().equals("get")
          ? lifting.cells.get(field, rest(arguments))
          : lifting.cells.set(field, rest(arguments));
    }
    if (owner == SparseGrid.class && target.name().equals("has")) {
      return lifting.cells.has((SparseGrid) heap.pin(arguments.getFirst()), rest(arguments));
    }
    if (MathCalls.isPure(method)) {
      return math.lift(method, arguments);
    }
    if (MathCalls.isBoxing(method)) {
      return arguments.getFirst();
    }
    if (owner == Objects.class && target.name().equals("requireNonNull")) {
      heap.requireClass(arguments.getFirst());
      return arguments.getFirst();
    }
    if (Geometry.isQuery(method)) {
      return Geometry.canAsk(method, arguments)
          ? Geometry.ask(lifting, method, arguments)
          : inline(code(target, owner), target, arguments);
    }
    return inline(target, owner, arguments);
  }

  private SymbolicValue inline(Target target, Class<?> owner, List<SymbolicValue> arguments) {
    if (isJdk(owner) || LIBRARY.matcher(owner.getPackageName()).matches()) {
      throw unknown(target);
    }
    return inline(code(target, owner), target, arguments);
  }

  private SymbolicValue inline(MethodCode code, Target target, List<SymbolicValue> arguments) {
    return lifting.inline(code, arguments, target.arguments());
  }

  private MethodCode code(Target target, Class<?> owner) {
    return cache.codes.computeIfAbsent(
        new Signature(owner, target.name(), target.type()),
        _ ->
            MethodCode.of(owner, target.name(), target.type().descriptorString())
                .orElseThrow(
                    () ->
                        lifting.refusal(
                            "needs the bytecode of %s, which is native or whose class loader serves no class file; write it in Java, and load it from a folder or a jar"
                                .formatted(target))));
  }

  private Method dispatch(Target target, Class<?> receiver) {
    return cache.dispatched.computeIfAbsent(
        List.of(target, receiver), _ -> target.dispatch(receiver));
  }

  private SymbolicValue onList(SymbolicValue list, Target target, List<SymbolicValue> arguments) {
    if (!(list instanceof NodeValue(Node node))) {
      throw unknown(target);
    }
    return switch (target.name()) {
      case "get" -> heap.element(list, arguments.getLast());
      case "size" -> heap.length(list);
      case "iterator" ->
          new ListCursor(node, new GuardedVariable(new NodeValue(lifting.graph.literal(0))));
      default -> throw unknown(target);
    };
  }

  private SymbolicValue advance(ListCursor cursor, Target target) {
    Graph graph = lifting.graph;
    var list = new NodeValue(cursor.list());
    int next = lifting.constant(cursor.next().read(lifting), "an iterator");
    return switch (target.name()) {
      case "hasNext" ->
          new NodeValue(
              graph.literal(next < lifting.constant(heap.length(list), "a list") ? 1 : 0));
      case "next" -> {
        cursor.next().write(lifting, new NodeValue(graph.literal(next + 1)));
        yield heap.element(list, new NodeValue(graph.literal(next)));
      }
      default -> throw unknown(target);
    };
  }

  private Refusal unknown(Target target) {
    return lifting.refusal(
        "calls %s, which cannot be compiled; do that before or after the run, and let the body use fields, Math and your own methods"
            .formatted(target));
  }

  private static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
  }

  private static List<SymbolicValue> rest(List<SymbolicValue> arguments) {
    return arguments.subList(1, arguments.size());
  }

  private static List<SymbolicValue> concat(List<SymbolicValue> first, List<SymbolicValue> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
