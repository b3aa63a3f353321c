package gcl.internal.exchange;

import gcl.internal.plan.PeerCopies;

/**
 * The traffic with one other rank, compiled to pass through buffers. Empty chunks make both
 * directions equally long.
 */
@SuppressWarnings("ArrayRecordComponent") // walked at every step, and never compared
record PeerChunks(int peer, Chunk[] packs, Chunk[] unpacks) {
  static PeerChunks of(PeerCopies traffic, ChunkCompiler compiler) {
    Chunk[] packs = compiler.packing(traffic.outgoing());
    Chunk[] unpacks = compiler.unpacking(traffic.incoming());
    int count = Math.max(packs.length, unpacks.length);
    return new PeerChunks(traffic.peer(), Chunk.padded(packs, count), Chunk.padded(unpacks, count));
  }
}
