package gcl.route;

import gcl.plan.Traffic;

/** The traffic with one other rank, compiled to pass through buffers. */
@SuppressWarnings("ArrayRecordComponent") // walked at every step, and never compared
record Parcels(int peer, Chunk[] packs, Chunk[] unpacks) {
  static Parcels of(Traffic traffic, ChunkCompiler compiler) {
    return new Parcels(
        traffic.peer(),
        compiler.packing(traffic.outgoing()),
        compiler.unpacking(traffic.incoming()));
  }

  /** Returns these parcels with as many chunks in each direction, the added ones empty. */
  Parcels evened() {
    int count = Math.max(packs.length, unpacks.length);
    return new Parcels(peer, Chunk.padded(packs, count), Chunk.padded(unpacks, count));
  }
}
