package gcl.stencil.random;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.grid.GridField;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** The classes of many scenarios, from one run of the compiler. */
public final class Programs implements AutoCloseable {
  private final URLClassLoader loader;

  /** Compiles into a folder, from which the library can read the class files back. */
  public Programs(List<Scenario> scenarios, Path folder) throws IOException {
    List<JavaFileObject> sources = new ArrayList<>();
    for (Scenario scenario : scenarios) {
      sources.add(
          SimpleJavaFileObject.forSource(
              URI.create("string:///" + scenario.className() + ".java"), scenario.source()));
    }
    List<String> options =
        List.of(
            "-proc:none",
            "-nowarn",
            "-d",
            folder.toString(),
            "-cp",
            System.getProperty("java.class.path"));
    StringWriter errors = new StringWriter();
    boolean compiled =
        ToolProvider.getSystemJavaCompiler()
            .getTask(errors, null, null, options, null, sources)
            .call();
    assertThat(compiled).as(errors::toString).isTrue();
    loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, Program.class.getClassLoader());
  }

  Program instantiate(Scenario scenario, List<GridField> fields) {
    try {
      return loader
          .loadClass(scenario.className())
          .asSubclass(Program.class)
          .getConstructor(List.class)
          .newInstance(fields);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  @Override
  public void close() throws IOException {
    loader.close();
  }
}
