package gcl.programs.bench.halo;

import gcl.comm.Communicator;
import gcl.launch.command.ExitStatus;
import gcl.launch.output.ProgressLine;
import gcl.programs.bench.ResultTable;
import java.util.List;

/**
 * Checks and times the variants on the ranks of this job, with no other program.
 *
 * @param paced whether the job is a {@link PacedJob}
 */
record Solo(BenchOptions options, boolean paced) {
  ExitStatus run(Communicator comm) {
    comm.spreadOverCores(); // as a launcher binds C's ranks
    var results = new ResultTable();
    for (Workload workload : options.workloads) {
      try (var fields = new WorkloadFields(workload, comm);
          var progress = ProgressLine.of(comm.rank())) {
        var variants = new Variants(fields, comm, options.seconds, options.overlap);
        List<String> wrong = variants.wrong();
        if (!wrong.isEmpty()) {
          if (comm.rank() == 0) {
            System.err.println("gcl: " + workload.name() + " has wrong ghosts after " + wrong);
          }
          return ExitStatus.WRONG_RESULT;
        }
        variants.warmUp();
        if (paced) {
          PacedJob.serve(comm, () -> variants.round(""));
          return ExitStatus.SUCCESS;
        }

        for (int round = 0; round < options.rounds; round++) {
          progress.show(workload.name(), round, options.rounds);
          results.row(workload.name()).add(variants.round(comm.transport() + " "));
        }
      }
    }
    if (comm.rank() == 0) {
      options.publish(new HaloReport(comm.transport(), results));
    }
    return ExitStatus.SUCCESS;
  }
}
