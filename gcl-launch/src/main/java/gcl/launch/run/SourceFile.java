package gcl.launch.run;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles a source file in memory, with those of the files beside it that it uses. */
final class SourceFile {
  /** A file's package, after any comments. */
  private static final Pattern PACKAGE =
      Pattern.compile("(?s)(?:\\s|//[^\\n]*+|/\\*(?>.*?\\*/))*+package\\s+([^;\\s]+)\\s*;");

  private SourceFile() {}

  static CompiledSource compile(Path file, ClassPath classPath) {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    if (javac == null) {
      throw new IllegalArgumentException(
          "this Java cannot compile %s; set JAVA_HOME to a whole JDK".formatted(file));
    }
    var files = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    try (var output = new Output(files)) {
      var messages = new StringWriter();
      var sources = files.getJavaFileObjects(file);
      if (!javac.getTask(messages, output, null, options(file, classPath), null, sources).call()) {
        throw new IllegalArgumentException(
            "%s does not compile:\n%s".formatted(file, messages.toString().strip()));
      }
      return new CompiledSource(
          mainClass(file, output.classes.keySet()),
          output.classes.entrySet().stream()
              .map(
                  each ->
                      new CompiledSource.ClassBytes(each.getKey(), each.getValue().toByteArray()))
              .toList(),
          List.copyOf(output.sources));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot compile " + file, e);
    }
  }

  /** Returns the class that has the file's name, or else its first one. */
  private static String mainClass(Path file, Set<String> classes) {
    String stem = String.valueOf(file.getFileName()).replaceFirst("\\.java$", "");
    List<String> outer = classes.stream().filter(name -> !name.contains("$")).toList();
    if (outer.isEmpty()) {
      throw new IllegalArgumentException(file + " holds no class; give it a main method");
    }
    return outer.stream()
        .filter(name -> name.equals(stem) || name.endsWith("." + stem))
        .findFirst()
        .orElse(outer.getFirst());
  }

  private static List<String> options(Path file, ClassPath classPath) throws IOException {
    var options = new ArrayList<>(List.of("-proc:none", "-g", "-Xprefer:source"));
    options.addAll(List.of("--class-path", classPath.toString()));
    options.addAll(List.of("--source-path", root(file).toString()));
    String modules = System.getProperty("jdk.module.path");
    if (modules != null) {
      options.addAll(List.of("--module-path", modules, "--add-modules", visibleModules()));
    }
    return options;
  }

  /** Returns the folder in which the file's package begins, or its own if it lies in no such. */
  private static Path root(Path file) throws IOException {
    Path folder = file.toAbsolutePath().normalize().resolveSibling("");
    Matcher declared =
        PACKAGE.matcher(new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
    List<String> names =
        declared.lookingAt() ? List.of(declared.group(1).split("\\.", -1)) : List.of();
    Path root = folder;
    for (String name : names.reversed()) {
      if (!name.equals(String.valueOf(root.getFileName()))) {
        return folder;
      }
      root = root.resolveSibling("");
    }
    return root;
  }

  /** Returns the library and, for a program with kernels of its own, the bindings that are here. */
  private static String visibleModules() {
    return Stream.of("gcl.core", "gcl.stencil", "jocl", "jcuda")
        .filter(name -> ModuleLayer.boot().findModule(name).isPresent())
        .collect(Collectors.joining(","));
  }

  /** Keeps the class files that the compiler writes. */
  private static final class Output extends ForwardingJavaFileManager<JavaFileManager> {
    final Map<String, ByteArrayOutputStream> classes = new LinkedHashMap<>();

    final Set<String> sources = new LinkedHashSet<>();

    Output(JavaFileManager files) {
      super(files);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
        Location location, String name, JavaFileObject.Kind kind, FileObject source) {
      var bytes = new ByteArrayOutputStream();
      classes.put(name, bytes);
      sources.add(Path.of(source.toUri()).toString());
      return new SimpleJavaFileObject(URI.create("memory:/" + classes.size()), kind) {
        @Override
        public OutputStream openOutputStream() {
          return bytes;
        }
      };
    }
  }
}
