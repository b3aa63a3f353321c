package gcl.launch.bundle;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.module.ModuleDescriptor.Requires;
import java.lang.module.ModuleFinder;
import java.lang.module.ResolvedModule;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/**
 * What goes into a bundle: the modules that this process runs on, and as much of its JDK as they
 * need. The jars lie beside the runtime, since jlink rejects JOCL's and JCuda's automatic modules.
 */
final class Bundle {
  /** With these {@code gcl run} compiles a source file against the jars. */
  private static final List<String> COMPILER = List.of("jdk.compiler", "jdk.zipfs");

  /** The scripts that merely call {@code gcl}, which lie beside the checkout's own. */
  private static final List<String> SCRIPTS = List.of("CommTest", "check-gpu");

  private final ModuleFinder jdk = ModuleFinder.ofSystem();
  private final List<ResolvedModule> modules =
      ModuleLayer.boot().configuration().modules().stream()
          .filter(module -> jdk.find(module.name()).isEmpty())
          .toList();
  private final ToolProvider jlink =
      ToolProvider.findFirst("jlink")
          .orElseThrow(
              () ->
                  new IllegalArgumentException(
                      "this Java has no jlink; make a bundle from a checkout, with a whole JDK"));

  /** Fills a new folder. */
  void layOut(Path root) throws IOException {
    link(root.resolve("runtime"));
    Path lib = Files.createDirectories(root.resolve("lib"));
    for (ResolvedModule module : modules) {
      Files.copy(jar(module), lib.resolve(String.valueOf(jar(module).getFileName())));
    }
    Path bin = Files.createDirectories(root.resolve("bin"));
    try (InputStream in = Objects.requireNonNull(Bundle.class.getResourceAsStream("gcl"))) {
      String template = new String(in.readAllBytes(), StandardCharsets.UTF_8);
      script(bin.resolve("gcl"), template.replace("@NATIVE@", nativeModules()));
    }
    for (String name : SCRIPTS) {
      script(bin.resolve(name), Files.readString(checkout().resolve("bin", name)));
    }
    Path options = checkout().resolve("options");
    try (Stream<Path> files = Files.walk(options)) {
      for (Path file : files.toList()) {
        Files.copy(file, root.resolve(checkout().relativize(file)), LinkOption.NOFOLLOW_LINKS);
      }
    }
  }

  @Override
  public String toString() {
    return Stream.concat(
            Stream.of("a runtime of " + jdkModules()),
            modules.stream().map(module -> jar(module).toString()).sorted())
        .collect(joining("\n"));
  }

  private void link(Path runtime) throws IOException {
    var log = new StringWriter();
    var out = new PrintWriter(log);
    String[] arguments = {
      "--add-modules", jdkModules(), "--no-header-files", "--no-man-pages", "--output", runtime + ""
    };
    if (jlink.run(out, out, arguments) != 0) {
      throw new IOException("jlink failed; install the JDK's jmods. It said: " + log);
    }
  }

  private String jdkModules() {
    Stream<String> required =
        modules.stream()
            .flatMap(module -> module.reference().descriptor().requires().stream())
            .filter(requires -> !requires.modifiers().contains(Requires.Modifier.STATIC))
            .map(Requires::name);
    return Stream.concat(required, COMPILER.stream())
        .filter(name -> jdk.find(name).isPresent())
        .distinct()
        .sorted()
        .collect(joining(","));
  }

  private String nativeModules() {
    Stream<String> allowed =
        modules.stream()
            .flatMap(module -> ModuleLayer.boot().findModule(module.name()).stream())
            .filter(Module::isNativeAccessEnabled)
            .map(Module::getName);
    return Stream.concat(allowed, Stream.of("ALL-UNNAMED")).sorted().collect(joining(","));
  }

  /** This module's jar is {@code gcl-launch/target/NAME} in the checkout. */
  private static Path checkout() {
    String own = Bundle.class.getModule().getName();
    Path jar = jar(ModuleLayer.boot().configuration().findModule(own).orElseThrow());
    return jar.resolve("../../..").normalize();
  }

  private static Path jar(ResolvedModule module) {
    return Path.of(module.reference().location().orElseThrow());
  }

  private static void script(Path file, String text) throws IOException {
    Files.writeString(file, text);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }
}
