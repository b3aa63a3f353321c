package gcl.stencil.internal.lift;

import gcl.stencil.internal.lift.SymbolicValue.Closure;
import gcl.stencil.internal.lift.SymbolicValue.NodeValue;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** Finds what a lambda of the user's calls, and the values that it has captured. */
final class Lambdas {
  private Lambdas() {}

  /** Opens a lambda that implements an interface. Only a serializable one tells its method. */
  static Closure open(Lifting lifting, Object lambda, Class<?> type) {
    if (!(lambda instanceof Serializable)) {
      throw lifting.refusal(
          "calls a lambda of the type %s, whose code cannot be found; declare an interface that extends Serializable for it, or use a record or a class"
              .formatted(type.getSimpleName()));
    }
    try {
      Method writeReplace = lambda.getClass().getDeclaredMethod("writeReplace");
      lifting.heap.requireAccess(writeReplace);
      var form = (SerializedLambda) writeReplace.invoke(lambda);
      Class<?> owner =
          Class.forName(
              form.getImplClass().replace('/', '.'), false, lambda.getClass().getClassLoader());
      List<SymbolicValue> captured = new ArrayList<>();
      for (int n = 0; n < form.getCapturedArgCount(); n++) {
        captured.add(new NodeValue(lifting.graph.object(form.getCapturedArg(n))));
      }
      return new Closure(
          type,
          Target.of(
              form.getImplMethodKind(),
              owner,
              form.getImplMethodName(),
              form.getImplMethodSignature()),
          captured);
    } catch (ReflectiveOperationException e) {
      throw lifting.refusal(
          "calls a hidden class that is no lambda (%s); use a record or a class".formatted(e));
    }
  }
}
