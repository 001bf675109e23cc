package lrml.fast.math;

/** The sequence that {@link java.util.Random} specifies, without its cost of being thread-safe. */
public final class Lcg {
  private static final long MULTIPLIER = 0x5DEECE66DL;
  private static final long INCREMENT = 11;

  /** Only its low 48 bits count. */
  private long state;

  public Lcg(long seed) {
    state = seed ^ MULTIPLIER;
  }

  public int bits(int count) {
    state = state * MULTIPLIER + INCREMENT;
    return (int) leading(state, count);
  }

  private static long leading(long state, int count) {
    return state << 16 >>> (64 - count);
  }

  public int below(int bound) {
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

  /** Takes its two steps side by side. */
  public double fraction() {
    long first = state * MULTIPLIER + INCREMENT;
    state = state * (MULTIPLIER * MULTIPLIER) + (MULTIPLIER + 1) * INCREMENT;
    return ((leading(first, 26) << 27) + leading(state, 27)) * 0x1p-53;
  }
}
