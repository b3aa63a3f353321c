package gcl.launch.run;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.ClassEntry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * The classes of a source file.
 *
 * @param sources the paths of all files that were compiled
 */
record CompiledSource(String mainClass, List<ClassBytes> classes, List<String> sources) {

  /** One class file, by the name of its class. */
  @SuppressWarnings("ArrayRecordComponent") // nothing compares or changes them
  record ClassBytes(String name, byte[] bytes) {}

  Class<?> load(ClassPath classPath) {
    return new Loader(classes, classPath.loader()).define(mainClass);
  }

  /**
   * Returns names such as {@code java/util/List}, also of the classes whose constants were inlined.
   */
  List<String> classesReferredTo() {
    return classes.stream()
        .flatMap(
            each ->
                StreamSupport.stream(
                    ClassFile.of().parse(each.bytes).constantPool().spliterator(), false))
        .flatMap(
            entry ->
                entry instanceof ClassEntry type
                    ? Stream.of(type.asInternalName())
                    : Stream.empty())
        .filter(name -> !name.startsWith("java/") && !name.startsWith("["))
        .distinct()
        .toList();
  }

  /** Returns a jar in a folder, which is named after its contents and so never changes. */
  Path writeJarIn(Path folder) {
    var manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, mainClass);
    var bytes = new ByteArrayOutputStream();
    try {
      try (var jar = new JarOutputStream(bytes)) {
        putEntry(jar, JarFile.MANIFEST_NAME);
        manifest.write(jar);
        for (ClassBytes each : classes) {
          putEntry(jar, each.name.replace('.', '/') + ".class");
          jar.write(each.bytes);
        }
      }
      String hash = UUID.nameUUIDFromBytes(bytes.toByteArray()).toString().substring(0, 13);
      Path file = Files.createDirectories(folder).resolve(mainClass + "-" + hash + ".jar");
      if (!Files.exists(file) || Files.size(file) != bytes.size()) { // a job may be reading it
        Files.write(file, bytes.toByteArray());
      }
      return file;
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "cannot keep the compiled program in %s (%s); go to a folder that you can write to"
              .formatted(folder, e),
          e);
    }
  }

  private static void putEntry(JarOutputStream jar, String name) throws IOException {
    var entry = new JarEntry(name);
    entry.setTime(0);
    jar.putNextEntry(entry);
  }

  /** Prefers what was just compiled to an older class file of the same name on the class path. */
  private static final class Loader extends ClassLoader {
    private final Map<String, byte[]> classes;

    Loader(List<ClassBytes> classes, ClassLoader parent) {
      super(parent);
      this.classes =
          classes.stream().collect(Collectors.toMap(ClassBytes::name, ClassBytes::bytes));
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      return classes.containsKey(name) ? define(name) : super.loadClass(name, resolve);
    }

    /** A stencil reads the class file of its body. */
    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
      byte[] compiled =
          name.endsWith(".class")
              ? classes.get(name.replaceFirst("\\.class$", "").replace('/', '.'))
              : null;
      return compiled == null
          ? super.getResourceAsStream(name)
          : new ByteArrayInputStream(compiled);
    }

    private synchronized Class<?> define(String name) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      byte[] bytes = Objects.requireNonNull(classes.get(name));
      return defineClass(name, bytes, 0, bytes.length);
    }
  }
}
