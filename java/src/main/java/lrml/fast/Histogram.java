package lrml.fast;

/** Orders a node's rows by one input without comparing any: by counting them per rank. */
final class Histogram {
  /** The ranks that occur, ascending. */
  final int[] ranks;

  /** For each of them, the class counts of all rows up to that rank. */
  final long[] upTo;

  private final int[] rows;
  private final long[] weights;
  // Both are all zero between calls.
  private final long[] perRank;
  private final long[] occupied;

  Histogram(int[] rows, long[] weights, int maxRanks) {
    this.rows = rows;
    this.weights = weights;
    ranks = new int[maxRanks + 1];
    upTo = new long[maxRanks + 1];
    perRank = new long[maxRanks];
    occupied = new long[2 * (maxRanks / 64 + 1)];
  }

  /** Returns the number of distinct ranks. */
  int fill(Input input, int from, int to) {
    int range = input.values().length;
    return 5 * (to - from) >= range
        ? fillDense(input.ranks(), range, from, to)
        : fillSparse(input.ranks(), range, from, to);
  }

  private int fillDense(int[] rankOf, int range, int from, int to) {
    for (int at = from; at < to; at++) {
      perRank[rankOf[rows[at]]] += weights[at];
    }
    int distinct = 0;
    long sum = 0;
    for (int rank = 0; rank < range; rank++) {
      long counts = perRank[rank];
      perRank[rank] = 0;
      sum += counts;
      ranks[distinct] = rank;
      upTo[distinct] = sum;
      distinct += (int) (-counts >>> 63);
    }
    return distinct;
  }

  /** A bit for each rank, and a summary bit for each group of words, lead past the empty ranks. */
  private int fillSparse(int[] rankOf, int range, int from, int to) {
    int groupShift = Math.max(0, 20 - Integer.numberOfLeadingZeros(range - 1));
    long groups = 0;
    for (int at = from; at < to; at++) {
      int rank = rankOf[rows[at]];
      perRank[rank] += weights[at];
      occupied[rank >>> 6] |= 1L << rank;
      groups |= 1L << (rank >>> 6 >>> groupShift);
    }
    int distinct = 0;
    long sum = 0;
    for (; groups != 0; groups &= groups - 1) {
      int word = Long.numberOfTrailingZeros(groups) << groupShift;
      int end = word + (1 << groupShift);
      do {
        for (long bits = occupied[word]; bits != 0; bits &= bits - 1) {
          int rank = word << 6 | Long.numberOfTrailingZeros(bits);
          sum += perRank[rank];
          perRank[rank] = 0;
          ranks[distinct] = rank;
          upTo[distinct++] = sum;
        }
        occupied[word] = 0;
      } while (++word < end);
    }
    return distinct;
  }
}
