package gcl.launch.run;

import gcl.comm.Codec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The classes of a source file, which can go to other ranks or into a jar. */
record CompiledSource(String mainClass, List<ClassBytes> classes) {
  static final Codec<CompiledSource> CODEC = Codec.ofRecord(CompiledSource.class);

  /** One class file, by the name of its class. */
  @SuppressWarnings("ArrayRecordComponent") // nothing compares or changes them
  record ClassBytes(String name, byte[] bytes) {}

  Class<?> load(ClassPath classPath) {
    return new Loader(classes, classPath.loader()).define(mainClass);
  }

  /** Writes a jar under a new name in a folder, and returns it. */
  Path writeJarIn(Path folder) {
    var manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, mainClass);
    try {
      Path file = Files.createTempFile(Files.createDirectories(folder), mainClass + "-", ".jar");
      try (var jar = new JarOutputStream(Files.newOutputStream(file), manifest)) {
        for (ClassBytes each : classes) {
          jar.putNextEntry(new JarEntry(each.name.replace('.', '/') + ".class"));
          jar.write(each.bytes);
        }
      }
      return file;
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "cannot keep the compiled program in %s (%s); go to a folder that you can write to"
              .formatted(folder, e),
          e);
    }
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
