final int n = 9;
final int steps = 4;

void main() {
  // block 1 of README.md
}

void start(DoubleField u) {
  u.owned().forEach((i, j, k) -> u.set(i, j, k, i + j + k == 0 ? 1 : 0));
}

/** Only four steps straight along x lead that far, and each passes on an eighth. */
void report(DoubleField u) {
  assertThat(Global.sum(u)).isEqualTo(1);
  if (u.owned().contains(n - steps, 0, 0)) {
    assertThat(u.get(n - steps, 0, 0)).isEqualTo(1.0 / 4096);
  }
}
