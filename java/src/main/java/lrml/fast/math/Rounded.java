package lrml.fast.math;

import java.util.Arrays;

/**
 * Exp and log that give the same bits on every processor. Each is worked out to about 70 bits, in
 * pairs of doubles, and rounded once: correctly, unless it lies that close to a midpoint.
 */
public final class Rounded {
  public static final int STEPS = 256;

  // ln 2 / STEPS, as a sum of two doubles.
  public static final double STEP = 0x1.62e42fefa39efp-9;
  public static final double STEP_REST = 0x1.abc9e3b39803fp-64;

  // 2 to the power of 1 / STEPS, likewise.
  private static final double ROOT = 0x1.00b1afa5abcbfp+0;
  private static final double ROOT_REST = -0x1.4f6b2a7609f71p-55;

  // 2 to the power of i / STEPS, likewise.
  public static final double[] POWERS = new double[STEPS + 1];
  public static final double[] POWER_RESTS = new double[STEPS + 1];

  /** The index of the power nearest to 1 + i / (2 STEPS). */
  private static final int[] NEAREST_POWER = new int[2 * STEPS + 1];

  static {
    POWERS[0] = 1;
    for (int at = 1; at < STEPS; at++) {
      double last = POWERS[at - 1];
      double product = last * ROOT;
      double rest = Math.fma(last, ROOT, -product) + last * ROOT_REST + POWER_RESTS[at - 1] * ROOT;
      POWERS[at] = product + rest;
      POWER_RESTS[at] = lostInSum(product, rest);
    }
    POWERS[STEPS] = 2;
    Arrays.setAll(NEAREST_POWER, at -> (int) Math.rint(StrictMath.log1p(0.5 * at / STEPS) / STEP));
  }

  private Rounded() {}

  public static double exp(double x) {
    if (!(Math.abs(x) < 750)) {
      return StrictMath.exp(x);
    }
    double steps = Math.rint(x * (1 / STEP));
    double reduced = Math.fma(-steps, STEP, x);
    double correction = -steps * STEP_REST;
    double r = reduced + correction;
    double series = 1.0 / 2 + r * (1.0 / 6 + r * (1.0 / 24 + r * (1.0 / 120 + r * (1.0 / 720))));
    double beyondLinear = lostInSum(reduced, correction) + r * r * series;
    int at = Math.floorMod((int) steps, STEPS);
    double power = POWERS[at];
    double linear = power * r;
    double rest =
        lostInSum(power, linear)
            + Math.fma(power, r, -linear)
            + POWER_RESTS[at] * (1 + r)
            + power * beyondLinear;
    return Math.scalb(power + linear + rest, Math.floorDiv((int) steps, STEPS));
  }

  public static double log(double x) {
    if (!(x >= Double.MIN_NORMAL && x <= Double.MAX_VALUE)) {
      return StrictMath.log(x);
    }
    int exponent = Math.getExponent(x);
    double mantissa = Math.scalb(x, -exponent);
    int at = NEAREST_POWER[(int) ((mantissa - 1) * (2 * STEPS) + 0.5)];
    // The mantissa over that power is 1 + z + zRest.
    double inverse = POWERS[STEPS - at] / 2;
    double ratio = mantissa * inverse;
    double z = ratio - 1;
    double zRest = Math.fma(mantissa, inverse, -ratio) + mantissa * POWER_RESTS[STEPS - at] / 2;
    double series =
        1.0 / 3 - z * (1.0 / 4 - z * (1.0 / 5 - z * (1.0 / 6 - z * (1.0 / 7 - z * (1.0 / 8)))));
    double steps = exponent * STEPS + at;
    double whole = steps * STEP;
    double square = -z / 2 * z;
    double rest =
        (Math.fma(steps, STEP, -whole) + steps * STEP_REST)
            + (lostInSum(whole, z) + lostInSum(whole + z, square))
            + (Math.fma(-z / 2, z, -square) + zRest / ratio + z * z * z * series);
    return whole + z + square + rest;
  }

  /** Exactly what rounding takes from a + b (Knuth's two-sum). */
  private static double lostInSum(double a, double b) {
    double sum = a + b;
    double fromB = sum - a;
    return (a - (sum - fromB)) + (b - fromB);
  }
}
