double total;

void main() {
  World.run(
      comm -> {
        // block 1 of seams.md
        // block 2 of seams.md
        assertThat(total).isEqualTo(15 * 48 * 48);
        // block 4 of seams.md
        zones.open(comm).close();
        onSphere(comm, Path.of(System.getProperty("tests.folder"), "sphere.nc"));
      });
}

void onSphere(Communicator comm, Path path) {
  try (BlockGrid sphere = BlockGrid.cubedSphere(4).halo(1).open(comm)) {
    // block 3 of seams.md
    BlockField<DoubleField> q = sphere.doubles("q");
    Checkpoint.write(path, Metadata.NONE, q);
    try (NetcdfReader file = NetcdfReader.open(comm, path)) {
      // block 5 of seams.md
    }
  }
}
