package gcl.launch.bundle;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.module.ModuleDescriptor.Requires;
import java.lang.module.ModuleFinder;
import java.lang.module.ResolvedModule;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/**
 * What goes into a bundle: the modules that this process runs on, as much of its JDK as they need,
 * the scripts and the manual. The jars lie beside the runtime, since jlink rejects JOCL's and
 * JCuda's automatic modules.
 */
final class Bundle {
  /**
   * No module requires these. With them {@code gcl run} compiles a source file, Flight Recorder
   * records, and stencils run as vector code.
   */
  private static final List<String> TOOLS =
      List.of("jdk.compiler", "jdk.zipfs", "jdk.jfr", "jdk.incubator.vector");

  /** The scripts are the checkout's own: {@code bin/gcl} knows a bundle by its runtime. */
  private static final List<String> FROM_CHECKOUT =
      List.of("README.md", "CHANGELOG.md", "bin", "docs", "examples", "options");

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
    for (String name : FROM_CHECKOUT) {
      copy(checkout().resolve(name), root.resolve(name));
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
    return Stream.concat(required, TOOLS.stream())
        .filter(name -> jdk.find(name).isPresent())
        .distinct()
        .sorted()
        .collect(joining(","));
  }

  /** Leaves out what Maven has built, as in the example project. */
  private static void copy(Path from, Path to) throws IOException {
    Files.copy(from, to, LinkOption.NOFOLLOW_LINKS);
    if (Files.isDirectory(from, LinkOption.NOFOLLOW_LINKS)) {
      try (Stream<Path> entries = Files.list(from)) {
        for (Path entry : entries.filter(path -> !path.endsWith("target")).toList()) {
          copy(entry, to.resolve(from.relativize(entry)));
        }
      }
    }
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
}
