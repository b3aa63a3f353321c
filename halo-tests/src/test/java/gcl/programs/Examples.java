package gcl.programs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import gcl.World;
import gcl.global.GlobalCases;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;

/** Heat3D and Multigrid, compiled once so that many jobs can run them, and the JIT's work lasts. */
public final class Examples {
  private final ClassLoader loader;

  /** Takes a folder that {@link #compile} has filled. */
  public Examples(Path classes) throws Exception {
    loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, World.class.getClassLoader());
  }

  /** Compiles against the module, so that the examples see no more than a user does. */
  public static void compile(Path classes) throws Exception {
    Path core = Path.of(World.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String[] words = {
      "-proc:none",
      "--module-path=" + core,
      "--add-modules=gcl.core",
      "--class-path=" + classes,
      "-d",
      classes.toString(),
      Gcl.ROOT.resolve("examples/Heat3D.java").toString(),
      Gcl.ROOT.resolve("examples/Multigrid.java").toString()
    };
    assertEquals(
        0, ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, words));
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
