package gcl.launch.run;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A program's {@code main}, in any form that {@code java} takes: static or not, with args or not.
 */
record MainMethod(Class<?> type, Method method) {
  static MainMethod of(Class<?> type) {
    Stream<Method> declared =
        Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
            .flatMap(owner -> Arrays.stream(owner.getDeclaredMethods()));
    return Stream.concat(declared, Arrays.stream(type.getMethods()))
        .filter(MainMethod::isMain)
        .max(Comparator.comparingInt(Method::getParameterCount))
        .map(method -> new MainMethod(type, method))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    type.getName() + " has no main method; give it a void main()"));
  }

  private static boolean isMain(Method method) {
    List<Class<?>> parameters = List.of(method.getParameterTypes());
    return method.getName().equals("main")
        && method.getReturnType() == void.class
        && !Modifier.isPrivate(method.getModifiers())
        && (parameters.isEmpty() || parameters.equals(List.of(String[].class)));
  }

  /** Calls it, and lets what it throws through. */
  void call(List<String> args) {
    Thread.currentThread().setContextClassLoader(type.getClassLoader());
    Object[] parameters =
        method.getParameterCount() == 0
            ? new Object[0]
            : new Object[] {args.toArray(String[]::new)};
    try {
      method.setAccessible(true);
      method.invoke(Modifier.isStatic(method.getModifiers()) ? null : instance(), parameters);
    } catch (InvocationTargetException e) {
      switch (Objects.requireNonNull(e.getCause())) {
        case RuntimeException unchecked -> throw unchecked;
        case Error error -> throw error;
        case Throwable checked -> throw new UndeclaredThrowableException(checked);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          "cannot make a %s; give it a constructor without parameters, or make main static"
              .formatted(type.getName()),
          e);
    }
  }

  private Object instance() throws ReflectiveOperationException {
    Constructor<?> constructor = type.getDeclaredConstructor();
    constructor.setAccessible(true);
    return constructor.newInstance();
  }
}
