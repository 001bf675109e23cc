package lrml.fast.forest;

/** The row counts of both classes in one long, so that one addition adds both. */
final class Counts {
  private Counts() {}

  static long of(int count, int bit) {
    return (long) count << (32 * bit);
  }

  static int zeros(long counts) {
    return (int) counts;
  }

  static int ones(long counts) {
    return (int) (counts >>> 32);
  }

  static int size(long counts) {
    return zeros(counts) + ones(counts);
  }

  static boolean isMixed(long counts) {
    return zeros(counts) != 0 && ones(counts) != 0;
  }
}
