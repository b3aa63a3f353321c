package gcl;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import gcl.comm.Communicator;
import gcl.grid.DeviceMode;
import gcl.halo.Route;
import gcl.internal.field.GridAccess;
import gcl.internal.runtime.GroupCommunicator;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Exports;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** As in docs/contributing/architecture.md: a package uses only those before it. */
  private static final List<String> LAYERS =
      List.of(
          "gcl.error",
          "gcl.internal.settings",
          "gcl.internal.os",
          "gcl.geometry",
          "gcl.memory",
          "gcl.internal.topology",
          "gcl.internal.plan",
          "gcl.internal.balance",
          "gcl.internal.kernel",
          "gcl.comm",
          "gcl.internal.reduction",
          "gcl.internal.spi",
          "gcl.internal.trace",
          "gcl.internal.transport.mpi.binding",
          "gcl.internal.transport",
          "gcl.internal.transport.threads",
          "gcl.internal.transport.mpi.foreign",
          "gcl.internal.transport.mpi",
          "gcl.internal.runtime",
          "gcl.window",
          "gcl.internal.field",
          "gcl.internal.checking",
          "gcl.internal.exchange",
          "gcl.grid",
          "gcl.internal.tile",
          "gcl.halo",
          "gcl.global",
          "gcl.sparse",
          "gcl.particle",
          "gcl.internal.netcdf",
          "gcl.io",
          "gcl.internal.job",
          "gcl");

  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("gcl");

  /**
   * Two enums and an interface are plain types for any package, and {@link GridAccess} is the one
   * way back up.
   */
  @Test
  void aPackageUsesOnlyThoseBeforeIt() {
    assertThat(CORE.stream().map(JavaClass::getPackageName).distinct()).isSubsetOf(LAYERS);
    for (int n = 0; n < LAYERS.size() - 1; n++) {
      noClasses()
          .that()
          .resideInAPackage(LAYERS.get(n))
          .and()
          .doNotBelongToAnyOf(GridAccess.class)
          .should()
          .dependOnClassesThat(
              resideInAnyPackage(LAYERS.subList(n + 1, LAYERS.size()).toArray(String[]::new))
                  .and(not(belongToAnyOf(Route.class, DeviceMode.class, World.class))))
          .allowEmptyShould(true)
          .check(CORE);
    }
  }

  /** A compact source file imports all of java.base, so a clash would not compile there. */
  @Test
  void noExportedNameClashesWithTheJdk() throws IOException {
    List<String> ours;
    try (InputStream in = Files.newInputStream(Path.of("target/classes/module-info.class"))) {
      ours = exported(ModuleDescriptor.read(in));
    }
    List<String> names =
        CORE.stream()
            .filter(type -> type.isTopLevelClass() && ours.contains(type.getPackageName()))
            .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
            .map(JavaClass::getSimpleName)
            .toList();
    Module base = Object.class.getModule();
    assertThat(names).contains("Grid").doesNotHaveDuplicates();
    for (String jdkPackage : exported(base.getDescriptor())) {
      for (String name : names) {
        Class<?> twin = Class.forName(base, jdkPackage + "." + name);
        assertThat(twin == null || !Modifier.isPublic(twin.getModifiers())).as("%s", twin).isTrue();
      }
    }
  }

  private static List<String> exported(ModuleDescriptor module) {
    return module.exports().stream().filter(e -> !e.isQualified()).map(Exports::source).toList();
  }

  /**
   * A program's communicator becomes the library's own where it comes in, and is then handed on.
   */
  @Test
  void noInternalPackageDowncastsACommunicator() {
    noClasses()
        .that()
        .resideInAPackage("gcl.internal..")
        .and()
        .doNotBelongToAnyOf(GroupCommunicator.class)
        .should()
        .callMethod(GroupCommunicator.class, "of", Communicator.class)
        .check(CORE);
  }
}
