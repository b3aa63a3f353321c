final int fortranHandle = 0;

void main() throws IOException {
  Path path = Path.of(System.getProperty("tests.folder"), "input.nml");
  Files.writeString(path, "dt = 30");
  World.run(
      comm -> {
        // block 1 of jobs.md
        assertThat(text).isEqualTo("dt = 30");
      });
  assertThatThrownBy(this::joinAndAttach).hasMessage("solved on 1 rank");
}

void joinAndAttach() {
  // block 2 of jobs.md
}

/** Throws to stop short of attach, which needs a launcher and a host program: see GuestTest. */
void solve(Communicator comm) {
  throw new CancellationException("solved on " + comm.allReduce(1, Reduction.SUM) + " rank");
}
