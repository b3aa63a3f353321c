package gcl.programs.commtest;

import gcl.launch.output.Json;
import gcl.programs.Statistics;
import gcl.programs.commtest.CommTestResults.Timing;
import gcl.programs.commtest.CommTestSetup.TaskLayout;
import java.util.Locale;

/** What {@code --json} writes. */
final class JsonReport {
  private JsonReport() {}

  static Json of(CommTestResults results) {
    CommTestSetup setup = results.setup();
    Json json =
        new Json()
            .put("validated", results.validated())
            .put("wrong_cells", results.wrongCells())
            .put("ranks", setup.ranks());
    results.location().addTo(json).put("settings", settings(setup));
    results.timings().forEach(timing -> json.put(timing.scheme().key(), timing(timing, setup)));
    results.speedUp().ifPresent(ratio -> json.put("speed_up", ratio));
    return json.put(
        "tasks", setup.subdomains().all().stream().map(each -> task(results, each)).toList());
  }

  private static Json settings(CommTestSetup setup) {
    Domain domain = setup.domain();
    return new Json()
        .put("nprocx", setup.decomposition().processGrid().x())
        .put("nprocy", setup.decomposition().processGrid().y())
        .put("ie", domain.ie())
        .put("je", domain.je())
        .put("ke", domain.ke())
        .put("nblines", domain.nblines())
        .put("nbl_exchg", domain.exchanged())
        .put("lperi_x", domain.periodicX())
        .put("lperi_y", domain.periodicY())
        .put("l2dim", domain.slice())
        .put("globe", domain.globe().name().toLowerCase(Locale.ROOT))
        .put("handlers", setup.handlers())
        .put("tracers_per_handler", setup.tracersPerHandler())
        .put("precision", setup.precision().toString())
        .put("random", setup.random());
  }

  private static Json timing(Timing timing, CommTestSetup setup) {
    var seconds = new Json();
    timing
        .phases()
        .forEach((name, spread) -> seconds.put(name.toLowerCase(Locale.ROOT), of(spread)));
    return new Json()
        .put("step_us", timing.stepSeconds() * 1e6)
        .put("steps", timing.steps())
        .put("route", timing.route())
        .put("slowest_rank", timing.slowestRank())
        .put("bytes_sent", timing.sentBytes())
        .put("bytes_local", timing.localBytes())
        .put("bytes_per_second", timing.bandwidth(setup.handlers()))
        .put("messages", timing.messages())
        .put("seconds", seconds);
  }

  private static Json of(Statistics spread) {
    return new Json()
        .put("mean", spread.mean())
        .put("std_dev", spread.deviation())
        .put("min", spread.min())
        .put("max", spread.max());
  }

  private static Json task(CommTestResults results, Subdomain subdomain) {
    int rank = subdomain.rank();
    TaskLayout task = results.setup().task(subdomain);
    return new Json()
        .put("ipos", task.ipos())
        .put("jpos", task.jpos())
        .put("neighbours", task.neighbours())
        .put("host", results.hosts().get(rank))
        .put("validated", results.findings().get(rank).validated())
        .put("rank", rank)
        .put("tile", subdomain.tile());
  }
}
