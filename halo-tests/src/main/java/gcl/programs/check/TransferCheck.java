package gcl.programs.check;

import gcl.comm.Reduction;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import gcl.programs.check.TransferOracle.CellTransfer;
import java.util.List;
import java.util.Optional;

/**
 * Checks an exchange against the oracles of its fields.
 *
 * @param spec describes the case in a failure
 */
record TransferCheck(List<TransferOracle> oracles, CheckRun run, Object spec) {
  GridField[] fields() {
    return oracles.stream().map(TransferOracle::field).toArray(GridField[]::new);
  }

  /** Runs a blocking and a split step, in which each field is to get its list of transfers. */
  void bothForms(
      HaloExchange halo, List<List<CellTransfer>> transfers, Optional<Reduction> reduction) {
    for (boolean split : List.of(false, true)) {
      oracles.forEach(TransferOracle::fill);
      if (split) {
        halo.begin(fields());
        halo.end();
      } else {
        halo.exchange(fields());
      }
      for (int n = 0; n < oracles.size(); n++) {
        oracles.get(n).verify(transfers.get(n), reduction, run, spec);
      }
    }
  }
}
