package gcl.launch.run;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.UndeclaredThrowableException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/**
 * A program's {@code main}, in any form that {@code java} takes: static or not, with args or not.
 */
record MainMethod(Class<?> type, Method method) {
  /**
   * Loads a source file, a jar, a class file or a class by its name. None of it runs yet.
   *
   * @param compiler gives the classes of a source file
   */
  static MainMethod of(
      String program, ClassPath classPath, BiFunction<Path, ClassPath, CompiledSource> compiler) {
    Class<?> type =
        isSource(program)
            ? compiler.apply(existing(program), classPath).load(classPath)
            : load(program, classPath);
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

  static boolean isSource(String program) {
    return program.endsWith(".java");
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

  private static Class<?> load(String program, ClassPath classPath) {

    if (program.endsWith(".jar")) {
      Path jar = existing(program);
      return named(mainClassOf(jar), classPath.startingWith(jar));
    }
    if (program.endsWith(".class")) {
      return fromClassFile(existing(program), classPath);
    }
    return named(program, classPath);
  }

  private static Path existing(String program) {
    Path file = Path.of(program);
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw new IllegalArgumentException(
          "there is no readable file %s; check the path".formatted(file.toAbsolutePath()));
    }
    return file;
  }

  private static String mainClassOf(Path file) {
    try (var jar = new JarFile(file.toFile())) {
      return Optional.ofNullable(jar.getManifest())
          .map(manifest -> manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS))
          .orElseThrow(
              () ->
                  new IllegalArgumentException(
                      "%s names no Main-Class; write --class-path=%s and the name of the class"
                          .formatted(file, file)));
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "%s is not a jar (%s); build it again".formatted(file, e.getMessage()), e);
    }
  }

  private static Class<?> fromClassFile(Path file, ClassPath classPath) {
    String name;
    try {
      name = ClassFile.of().parse(file).thisClass().asInternalName();
    } catch (IOException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "%s is not a class file (%s); compile it again".formatted(file, e.getMessage()), e);
    }
    Path root = file.toAbsolutePath();
    for (int level = 0; level < Path.of(name).getNameCount(); level++) {
      root = root.resolveSibling("");
    }
    return named(name.replace('/', '.'), classPath.startingWith(root));
  }

  private static Class<?> named(String name, ClassPath classPath) {
    try {
      return Class.forName(name, /* initialize= */ false, classPath.loader());
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException(
          "there is no class %s in %s; give its --class-path, or name a .java or .jar file"
              .formatted(name, classPath),
          e);
    } catch (LinkageError e) {
      throw new IllegalArgumentException(
          "cannot load %s (%s); check --class-path".formatted(name, e), e);
    }
  }
}
