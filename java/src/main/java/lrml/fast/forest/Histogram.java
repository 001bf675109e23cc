package lrml.fast.forest;

import java.util.Arrays;

/** Orders a node's rows by one input without comparing any: by counting them per rank. */
final class Histogram {
  /** The ranks in a band. */
  private static final int BAND = 32;

  /** The ranks that occur, ascending. */
  final int[] ranks;

  /** For each of them, the class counts of all rows up to that rank. */
  final long[] upTo;

  /** The class counts of all rows before each band that has any, and then of all. */
  final long[] beforeBand;

  private final int[] bandStarts;
  private int bands;

  private final int[] rows;
  private final long[] weights;
  // Both are all zero between inputs.
  private final long[] perRank;
  private final long[] occupied;

  Histogram(int[] rows, long[] weights, int maxRanks) {
    this.rows = rows;
    this.weights = weights;
    ranks = new int[maxRanks + 1];
    upTo = new long[maxRanks + 1];
    bandStarts = new int[maxRanks / BAND + 1];
    beforeBand = new long[bandStarts.length + 1];
    perRank = new long[maxRanks + BAND];
    occupied = new long[2 * (maxRanks / 64 + 1)];
  }

  /** Whether so many rows fill so many ranks that {@link #fillBands} is the quicker way. */
  static boolean suitsBands(Input input, int size) {
    return input.values().length >= 4 * BAND && isDense(input, size);
  }

  private static boolean isDense(Input input, int size) {
    return 6 * size >= input.values().length;
  }

  /** Lists all ranks that occur, and returns their number. */
  int fill(Input input, int from, int to) {
    if (!isDense(input, to - from)) {
      return fillSparse(input.ranks(), input.values().length, from, to);
    }
    count(input.ranks(), from, to);
    int distinct = list(0, input.values().length, 0);
    clear(input);
    return distinct;
  }

  /** Only adds up the bands, and returns their number. End with {@link #clear}. */
  int fillBands(Input input, int from, int to) {
    count(input.ranks(), from, to);
    int found = 0;
    long sum = 0;
    for (int start = 0; start < input.values().length; start += BAND) {
      long counts = sixteenFrom(start) + sixteenFrom(start + 16);
      sum += counts;
      bandStarts[found] = start;
      beforeBand[found + 1] = sum;
      found += (int) (-counts >>> 63);
    }
    bands = found;
    return found;
  }

  /** Written out, since a loop this short costs more to enter than to run. */
  private long sixteenFrom(int at) {
    return fourFrom(at) + fourFrom(at + 12) + fourFrom(at + 4) + fourFrom(at + 8);
  }

  private long fourFrom(int at) {
    return perRank[at] + perRank[at + 3] + perRank[at + 1] + perRank[at + 2];
  }

  /** Lists one band's ranks and the next that occurs, and returns the number of cuts between. */
  int listBand(int band) {
    int distinct = list(bandStarts[band], bandStarts[band] + BAND, beforeBand[band]);
    if (band + 1 == bands) {
      return distinct - 1;
    }
    int next = bandStarts[band + 1];
    while (perRank[next] == 0) {
      next++;
    }
    ranks[distinct] = next;
    return distinct;
  }

  void clear(Input input) {
    Arrays.fill(perRank, 0, input.values().length, 0);
  }

  private void count(int[] rankOf, int from, int to) {
    for (int at = from; at < to; at++) {
      perRank[rankOf[rows[at]]] += weights[at];
    }
  }

  private int list(int firstRank, int endRank, long before) {
    int distinct = 0;
    long sum = before;
    for (int rank = firstRank; rank < endRank; rank++) {
      long counts = perRank[rank];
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
