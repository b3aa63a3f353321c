final int fortranHandle = 0;

void main() {
  assertThatThrownBy(this::joinAndAttach).hasMessage("solved on 1 rank");
}

void joinAndAttach() {
  // block 1 of jobs.md
}

/** Throws to stop short of attach, which needs a launcher and a host program: see GuestTest. */
void solve(Communicator comm) {
  throw new CancellationException("solved on " + comm.allReduce(1, Reduction.SUM) + " rank");
}
