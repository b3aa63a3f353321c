package gcl.internal.settings;

import java.util.List;
import java.util.Locale;

/** A profile's keys on how to start a job. Every {@link Setting} is a key besides. */
public enum Key {
  LAUNCHER(Form.COMMAND),
  LAUNCHER_KIND("openmpi", "hydra", "intel", "slurm", "alps", "pals", "other"),
  LAUNCHER_ARGS(Form.WORDS),
  MPI_ROOT(Form.PATH),
  MCA(Form.WORDS),
  HOSTFILE(Form.PATH),
  RANKS_PER_HOST(Form.COUNT),
  CORES_PER_HOST(Form.COUNT),
  MAP_BY("core", "socket", "host"),
  BIND_TO("none", "hwthread", "core", "socket", "numa"),
  MODULES(Form.WORDS),
  ENV(Form.WORDS),
  WRAPPER(Form.COMMAND),
  JDK(Form.PATH),
  JAVA_FLAGS(Form.WORDS),
  SCHEDULER("slurm", "pbs"),
  PARTITION(Form.NAME),
  ACCOUNT(Form.NAME),
  TIME(Form.TIME),
  GPUS_PER_HOST(Form.COUNT_FROM_0),
  CONSTRAINT(Form.NAME),
  SBATCH_ARGS(Form.WORDS),
  QSUB_ARGS(Form.WORDS);

  /** What kind of value a key has. */
  enum Form {
    WORDS("", ""),
    COMMAND("", ""),
    PATH("", ""),
    CHOICE("", ""),
    COUNT("0*[1-9]\\d{0,8}", "a whole number of at least 1"),
    COUNT_FROM_0("0*\\d{1,9}", "a whole number from 0"),
    NAME("[^\\s'\"\\\\#;]+", "one word, as the scheduler spells it"),
    TIME(
        "(\\d{1,9}-)?\\d{1,9}(:\\d{1,9}){0,2}|(?i)unlimited",
        "MINUTES, MM:SS, HH:MM:SS or DAYS-HH:MM:SS");

    private final String pattern;
    private final String expected;

    Form(String pattern, String expected) {
      this.pattern = pattern;
      this.expected = expected;
    }
  }

  private final Form form;

  private final String pattern;
  private final String expected;

  Key(Form form) {
    this.form = form;
    this.pattern = form.pattern;
    this.expected = form.expected;
  }

  Key(String... choices) {
    this.form = Form.CHOICE;
    this.pattern = String.join("|", choices);
    this.expected = "one of " + String.join(", ", choices);
  }

  /** Returns the environment variable that overrules the profile, such as {@code GCL_TIME}. */
  public String variable() {
    return "GCL_".concat(name());
  }

  Form form() {
    return form;
  }

  /** Returns {@code value} in its usual spelling, or refuses it. */
  Value check(Value value) {
    Value usual =
        form == Form.CHOICE
            ? new Value(List.of(value.text().toLowerCase(Locale.ROOT)), value.origin())
            : value;
    if (!pattern.isEmpty() && !usual.text().matches(pattern)) {
      throw new IllegalArgumentException(
          "%s: %s is \"%s\"; set it to %s".formatted(value.origin(), this, value.text(), expected));
    }
    return usual;
  }
}
