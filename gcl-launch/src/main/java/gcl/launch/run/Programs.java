package gcl.launch.run;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarFile;

/** Finds the main class of what a user names as a program. */
final class Programs {
  private Programs() {}

  /** Loads a source file, a jar, a class file or a class by its name. None of it runs yet. */
  static Class<?> load(String program, ClassPath classPath) {
    if (program.endsWith(".java")) {
      return SourceFile.compile(existing(program), classPath);
    }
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
