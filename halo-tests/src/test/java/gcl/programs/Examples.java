package gcl.programs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import gcl.World;
import gcl.global.GlobalCases;
import gcl.stencil.Stencil;
import java.io.File;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/** Examples, compiled once so that many jobs can run them, and the JIT's work lasts. */
public final class Examples {
  private final ClassLoader loader;

  /** Takes a folder that {@link #compile} has filled. */
  public Examples(Path classes) throws Exception {
    loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, World.class.getClassLoader());
  }

  /** Returns javac's flags with which a solver sees the library's exported packages alone. */
  public static List<String> moduleFlags() throws URISyntaxException {
    String path = home(World.class) + File.pathSeparator + home(Stencil.class);
    return List.of("--module-path=" + path, "--add-modules=gcl.stencil");
  }

  /** Returns the folder or jar that holds a class. */
  public static String home(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
  }

  /** Compiles against the modules, so that the examples see no more than a user does. */
  public static void compile(Path classes, String... names) throws URISyntaxException {
    var words = new ArrayList<>(moduleFlags());
    words.addAll(List.of("-proc:none", "--class-path=" + classes, "-d", classes.toString()));
    for (String name : names) {
      words.add(Gcl.ROOT.resolve("examples/" + name + ".java").toString());
    }
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertEquals(0, javac.run(System.out, System.err, words.toArray(String[]::new)));
  }

  /** Runs a command such as {@code Multigrid S}. */
  public void run(String command) throws ReflectiveOperationException {
    List<String> words = List.of(command.split(" ", -1));
    Constructor<?> constructor = loader.loadClass(words.getFirst()).getDeclaredConstructor();
    constructor.setAccessible(true);
    Object program = constructor.newInstance();
    boolean bare = words.size() == 1;
    Method main =
        bare
            ? program.getClass().getDeclaredMethod("main")
            : program.getClass().getDeclaredMethod("main", String[].class);
    main.setAccessible(true);
    Object args = words.subList(1, words.size()).toArray(String[]::new);
    main.invoke(program, bare ? new Object[0] : new Object[] {args});
  }

  /** The ranks' side on MPI: {@code CLASSES COMMAND...}, and then random cases. */
  public static void main(String[] args) throws Exception {
    var examples = new Examples(Path.of(args[0]));
    for (String command : List.of(args).subList(1, args.length)) {
      examples.run(command);
    }
    World.run(
        comm -> {
          for (int seed = 0; seed < 12; seed++) {
            GlobalCases.reduce(comm, 100L * comm.size() + seed);
            GlobalCases.redistribute(comm, 100L * comm.size() + seed);
          }
          GlobalCases.transpose(comm);
        });
  }
}
