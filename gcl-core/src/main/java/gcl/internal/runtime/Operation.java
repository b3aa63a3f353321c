package gcl.internal.runtime;

/**
 * The collective calls, so that ranks can tell when they are in different ones. A {@link
 * CallHeader} has room for 15.
 */
enum Operation {
  BARRIER("barrier"),
  ALL_REDUCE("allReduce"),
  REDUCE("reduce"),
  MIN_LOCATION("minLocation"),
  MAX_LOCATION("maxLocation"),
  SCAN("scan"),
  EXCLUSIVE_SCAN("exclusiveScan"),
  BROADCAST("broadcast"),
  GATHER("gather"),
  SCATTER("scatter"),
  ALL_GATHER("allGather"),
  ALL_TO_ALL("allToAll"),
  INTERSECTION("intersection"),
  DUPLICATE("duplicate"),
  SPLIT("split");

  final String method;

  Operation(String method) {
    this.method = method;
  }
}
