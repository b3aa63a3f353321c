package gcl.launch.start;

import gcl.internal.settings.Key;
import gcl.internal.settings.Profile;
import gcl.launch.start.HostFile.Host;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Tells each kind of launcher, in its own words, where ranks go. What the profile and the settings
 * do not say is left to the launcher's defaults.
 */
final class PlacementFlags {
  final List<String> words = new ArrayList<>();
  final Map<String, String> variables = new LinkedHashMap<>();

  private final Profile profile;
  private final RankPlacement placement;
  private final Optional<String> perHost;
  private final Optional<String> mapBy;
  private final Optional<String> bindTo;
  private final Optional<String> cores;

  /** The cores of a rank, unless the profile binds it to something larger, or to nothing. */
  private final Optional<String> boundCores;

  PlacementFlags(
      Profile profile, RankPlacement placement, LauncherKind kind, OptionalInt coresPerRank) {
    this.profile = profile;
    this.placement = placement;
    perHost = profile.text(Key.RANKS_PER_HOST);
    mapBy = profile.text(Key.MAP_BY);
    bindTo = profile.text(Key.BIND_TO);
    cores = coresPerRank.stream().mapToObj(Integer::toString).findFirst();
    boundCores = cores.filter(_ -> bindTo.orElse("core").matches("core|hwthread"));
    switch (kind) {
      case OPENMPI -> forOpenMpi();
      case HYDRA -> forHydra();
      case INTEL -> forIntel();
      case SLURM -> forSlurm();
      case ALPS -> forAlps();
      case PALS -> forPals();
      case OTHER -> refuse(Key.HOSTFILE, Key.RANKS_PER_HOST, Key.MAP_BY, Key.BIND_TO);
    }
  }

  private void forOpenMpi() {
    if (placement.hosts().stream().anyMatch(Host::isIpv6)) { // which it reads only from a file
      add("--hostfile", profile.text(Key.HOSTFILE));
    } else {
      // A bare name would get one slot, where in a host file it gets one for each core.
      add("--host", hostList(host -> withSlots(host, ":*")));
    }
    Optional<String> unit =
        perHost
            .map(count -> "ppr:" + count + ":node")
            .or(() -> mapBy.map(by -> by.equals("host") ? "node" : by));
    add(
        "--map-by",
        boundCores
            .map(count -> unit.filter(by -> !by.equals("core")).orElse("slot") + ":PE=" + count)
            .or(() -> unit));
    add("--rank-by", perHost.filter(_ -> placement.goesRoundHosts()).map(_ -> "node"));
    add("--bind-to", bindTo);
  }

  /** Hydra maps within a host only. Ranks go round the hosts if it is told one for each. */
  private void forHydra() {
    add("-hosts", hostList(host -> withSlots(host, "")));
    add("-ppn", placement.goesRoundHosts() ? Optional.of("1") : perHost);
    add(
        "-map-by",
        mapBy.filter(
            unit -> unit.equals("socket") || (unit.equals("core") && boundCores.isEmpty())));
    add("-bind-to", boundCores.map(count -> bindTo.orElse("core") + ":" + count).or(() -> bindTo));
  }

  /** Intel's Hydra takes bare names, and binds as its variables say. */
  private void forIntel() {
    add("-hosts", hostList(Host::name));
    add("-ppn", placement.goesRoundHosts() ? Optional.of("1") : slotsOfEveryHost());
    if (bindTo.filter("none"::equals).isPresent()) {
      variables.put("I_MPI_PIN", "off");
    } else {
      boundCores
          .or(() -> bindTo.map(unit -> unit.equals("hwthread") ? "1" : unit))
          .ifPresent(domain -> variables.put("I_MPI_PIN_DOMAIN", domain));
    }
    mapBy
        .filter(_ -> !placement.goesRoundHosts())
        .ifPresent(
            unit -> variables.put("I_MPI_PIN_ORDER", unit.equals("core") ? "compact" : "scatter"));
  }

  private void forSlurm() {
    hostList(Host::name).ifPresent(list -> words.add("--nodelist=" + list));
    perHost.ifPresent(count -> words.add("--ntasks-per-node=" + count));
    cores.ifPresent(count -> words.add("--cpus-per-task=" + count));
    mapBy.ifPresent(unit -> words.add("--distribution=" + slurmDistribution(unit)));
    bindTo.ifPresent(unit -> words.add("--cpu-bind=" + slurmBinding(unit)));
  }

  private void forAlps() {
    refuse(Key.HOSTFILE, Key.MAP_BY);
    add("-N", perHost);
    add("-d", cores);
    add("-cc", boundCores.map(_ -> "depth").or(() -> bindTo.map(PlacementFlags::alpsBinding)));
  }

  private void forPals() {
    refuse(Key.MAP_BY);
    add("--hosts", hostList(Host::name));
    add("--ppn", slotsOfEveryHost());
    add("--depth", cores);
    add(
        "--cpu-bind",
        boundCores
            .map(_ -> "depth")
            .or(() -> bindTo.map(unit -> unit.equals("hwthread") ? "thread" : unit)));
  }

  private static String slurmDistribution(String unit) {
    return switch (unit) {
      case "host" -> "cyclic";
      case "socket" -> "block:cyclic";
      default -> "block:block";
    };
  }

  private static String slurmBinding(String unit) {
    return switch (unit) {
      case "hwthread" -> "threads";
      case "core", "socket" -> unit + "s";
      case "numa" -> "ldoms";
      default -> unit;
    };
  }

  private static String alpsBinding(String unit) {
    return switch (unit) {
      case "hwthread", "core" -> "cpu";
      case "socket", "numa" -> "numa_node";
      default -> unit;
    };
  }

  /**
   * Returns the one number of ranks that a launcher takes for all hosts, if the profile has any.
   */
  private Optional<String> slotsOfEveryHost() {
    List<OptionalInt> counts = placement.hosts().stream().map(placement::slots).distinct().toList();
    if (counts.size() > 1) {
      throw refusal(
          Key.HOSTFILE, "hosts with different slots; give all the same, or set RANKS_PER_HOST");
    }
    return counts.stream()
        .flatMapToInt(OptionalInt::stream)
        .mapToObj(Integer::toString)
        .findFirst()
        .or(() -> perHost);
  }

  private String withSlots(Host host, String otherwise) {
    OptionalInt slots = placement.slots(host);
    return host.name() + (slots.isPresent() ? ":" + slots.getAsInt() : otherwise);
  }

  private Optional<String> hostList(Function<Host, String> spelling) {
    if (placement.hosts().stream().anyMatch(Host::isIpv6)) {
      throw refusal(Key.HOSTFILE, "an IPv6 address; write the host's name");
    }
    return Optional.of(placement.hosts().stream().map(spelling).collect(Collectors.joining(",")))
        .filter(list -> !list.isEmpty());
  }

  private void add(String flag, Optional<String> value) {
    value.ifPresent(text -> words.addAll(List.of(flag, text)));
  }

  private void refuse(Key... keys) {
    for (Key key : keys) {
      if (profile.get(key).isPresent()) {
        throw refusal(key, key + "; use LAUNCHER_ARGS, or correct LAUNCHER_KIND");
      }
    }
  }

  private IllegalArgumentException refusal(Key key, String whatAndRemedy) {
    return new IllegalArgumentException(
        "%s: gcl cannot tell this launcher %s"
            .formatted(profile.get(key).orElseThrow().origin(), whatAndRemedy));
  }
}
