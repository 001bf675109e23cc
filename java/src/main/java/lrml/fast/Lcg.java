package lrml.fast;

/** The sequence that {@link java.util.Random} specifies, without its cost of being thread-safe. */
final class Lcg {
  private static final long MULTIPLIER = 0x5DEECE66DL;
  private static final long MASK = (1L << 48) - 1;
  private long state;

  Lcg(long seed) {
    state = (seed ^ MULTIPLIER) & MASK;
  }

  int bits(int count) {
    state = (state * MULTIPLIER + 11) & MASK;
    return (int) (state >>> (48 - count));
  }

  int below(int bound) {
    if (Integer.bitCount(bound) == 1) {
      return (int) ((long) bound * bits(31) >> 31);
    }
    while (true) {
      int drawn = bits(31);
      int remainder = drawn % bound;
      if (drawn - remainder <= Integer.MAX_VALUE - (bound - 1)) {
        return remainder;
      }
    }
  }

  double fraction() {
    return (((long) bits(26) << 27) + bits(27)) * 0x1p-53;
  }
}
