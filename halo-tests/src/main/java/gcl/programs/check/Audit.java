package gcl.programs.check;

import gcl.comm.Reduction;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import gcl.programs.check.Ledger.Arrival;
import java.util.List;
import java.util.Optional;

/**
 * Checks an exchange against the ledgers of its fields.
 *
 * @param spec describes the case in a failure
 */
record Audit(List<Ledger> ledgers, Trial trial, Object spec) {
  GridField[] fields() {
    return ledgers.stream().map(Ledger::field).toArray(GridField[]::new);
  }

  /** Runs a blocking and a split step, in which each field is to get its list of arrivals. */
  void bothForms(HaloExchange halo, List<List<Arrival>> arrivals, Optional<Reduction> reduction) {
    for (boolean split : List.of(false, true)) {
      ledgers.forEach(Ledger::fill);
      if (split) {
        halo.begin(fields());
        halo.end();
      } else {
        halo.exchange(fields());
      }
      for (int n = 0; n < ledgers.size(); n++) {
        ledgers.get(n).verify(arrivals.get(n), reduction, trial, spec);
      }
    }
  }
}
