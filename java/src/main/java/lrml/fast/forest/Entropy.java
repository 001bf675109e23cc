package lrml.fast.forest;

import lrml.fast.math.Arithmetic;

/** Entropies of tables with a weight of class 0 and one of class 1 for each branch. */
final class Entropy {
  /** Weka takes a smaller total weight for none. */
  static final double NO_WEIGHT = 1e-6;

  /** Per unit of weight, over ten times the error of a difference of rough purities. */
  static final double ROUGH_SLACK = 1e-7;

  private static final int TABLE_BITS = 11;

  /** For each slice of [1, 2), the inverse of its middle and the logarithm of that middle. */
  private static final double[] SLICES = new double[2 << TABLE_BITS];

  static {
    for (int slice = 0; slice < 1 << TABLE_BITS; slice++) {
      double middle = 1 + (slice + 0.5) / (1 << TABLE_BITS);
      SLICES[2 * slice] = 1 / middle;
      SLICES[2 * slice + 1] = Math.log(middle);
    }
  }

  private Entropy() {}

  /** Before the split. Here and in {@link #after}, the order of the additions is Weka's. */
  static double before(double[] table) {
    double zeros = 0;
    double ones = 0;
    for (int at = 0; at < table.length; at += 2) {
      zeros += table[at];
      ones += table[at + 1];
    }
    return perWeight(-xLogX(zeros) - xLogX(ones) + xLogX(zeros + ones), zeros + ones);
  }

  static double after(double... table) {
    double purity = 0;
    double total = 0;
    for (int at = 0; at < table.length; at += 2) {
      double size = table[at] + table[at + 1];
      purity = purity + xLogX(table[at]) + xLogX(table[at + 1]) - xLogX(size);
      total += size;
    }
    return perWeight(-purity, total);
  }

  private static double perWeight(double nats, double total) {
    return Math.abs(total) < NO_WEIGHT ? 0 : nats / (total * Arithmetic.LN_2);
  }

  private static double xLogX(double x) {
    return x > 0 ? x * Arithmetic.log(x) : 0;
  }

  /** Minus a branch's entropy times its weight, to ten digits: for screening only. */
  static double roughPurity(double zeros, double ones) {
    return roughXLogX(zeros) + roughXLogX(ones) - roughXLogX(zeros + ones);
  }

  /** Rounding can leave x a little below 0, and the result is then near enough to 0 as well. */
  private static double roughXLogX(double x) {
    long bits = Double.doubleToRawLongBits(x);
    int slice = (int) (bits >>> (51 - TABLE_BITS)) & ((2 << TABLE_BITS) - 2);
    double z = Arithmetic.mantissa(bits) * SLICES[slice] - 1;
    int exponent = ((int) (bits >>> 52) & 2047) - 1023;
    return x * (exponent * Arithmetic.LN_2 + SLICES[slice + 1] + z * (1 - z / 2));
  }
}
