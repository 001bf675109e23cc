package lrml.fast.logistic;

import lrml.fast.math.Arithmetic;
import lrml.fast.math.Rounded;

/**
 * {@code Arithmetic.exp(-score) + 1} for many scores, bit for bit, mostly in vector instructions.
 *
 * <p>This is Ziv's rounding test. An exponential that is nearly correctly rounded lies between the
 * roundings of two close bounds on the true value. Where both give one denominator, that is the
 * answer; the other rows, about one in ten, ask the routine itself.
 *
 * <p>The loops stay apart because the compiler vectorises only short ones.
 */
public final class Denominators {
  /** Above this score the denominator is 1; below its negative, the 1 is lost. */
  static final double SATURATED = 38;

  /** From this score up, the exponential is surely finite. */
  static final double SAFE = -709.78;

  /**
   * Half the bounds' relative distance. Before their last rounding, the thesis's routine and the
   * series here were measured to differ by under a third of this; {@link Rounded} is closer still.
   */
  private static final double DOUBT = 0.05 * 0x1p-52;

  /** Adding this rounds to a whole number, and leaves that in the low bits. */
  private static final double ROUNDER = 0x1.8p52;

  // The step again, split so that a whole number of heads is exact.
  private static final double STEP_HEAD = (float) Rounded.STEP;
  private static final double STEP_TAIL = Rounded.STEP - STEP_HEAD + Rounded.STEP_REST;

  /** Moves a number of steps to where its whole octaves add to a double's exponent. */
  private static final int TO_EXPONENT = 52 - Integer.numberOfTrailingZeros(Rounded.STEPS);

  private static final long[] POWER_BITS = new long[Rounded.STEPS];
  private static final double[] RELATIVE_RESTS = new double[Rounded.STEPS];

  static {
    for (int at = 0; at < Rounded.STEPS; at++) {
      POWER_BITS[at] = Double.doubleToLongBits(Rounded.POWERS[at]) - ((long) at << TO_EXPONENT);
      RELATIVE_RESTS[at] = Rounded.POWER_RESTS[at] / Rounded.POWERS[at];
    }
  }

  private final double[] remainders;
  private final double[] lower;
  private final int[] doubtful;

  public Denominators(int rows) {
    remainders = new double[rows];
    lower = new double[rows];
    doubtful = new int[rows];
  }

  /** No score may be under {@code lowest}. */
  public void fill(double[] scores, double lowest, double[] denominators) {
    if (lowest < SAFE) {
      for (int row = 0; row < scores.length; row++) {
        denominators[row] = scores[row] > SATURATED ? 1 : Arithmetic.exp(-scores[row]) + 1;
      }
      return;
    }
    saturate(scores, remainders);
    takeSteps(remainders, denominators);
    expMinusOne(remainders);
    lookUpPowers(denominators, lower);
    bound(remainders, lower, denominators);
    settle(scores, denominators);
  }

  private static void saturate(double[] scores, double[] saturated) {
    for (int row = 0; row < scores.length; row++) {
      saturated[row] = Math.min(scores[row], SATURATED);
    }
  }

  /** Splits minus each value into whole steps, and a remainder that takes its place. */
  private static void takeSteps(double[] values, double[] steps) {
    for (int row = 0; row < values.length; row++) {
      double value = values[row];
      double rounded = ROUNDER - value * (1 / Rounded.STEP);
      double back = ROUNDER - rounded;
      steps[row] = rounded;
      values[row] = back * STEP_HEAD - value + back * STEP_TAIL;
    }
  }

  private static void expMinusOne(double[] values) {
    for (int row = 0; row < values.length; row++) {
      double r = values[row];
      values[row] = r + r * r * (1.0 / 2 + r * (1.0 / 6 + r * (1.0 / 24 + r * (1.0 / 120))));
    }
  }

  /** Replaces each number of steps by its power of two. */
  private static void lookUpPowers(double[] steps, double[] rests) {
    for (int row = 0; row < steps.length; row++) {
      long bits = Double.doubleToRawLongBits(steps[row]);
      int at = (int) bits & Rounded.STEPS - 1;
      steps[row] = Double.longBitsToDouble(POWER_BITS[at] + (bits << TO_EXPONENT));
      rests[row] = RELATIVE_RESTS[at];
    }
  }

  /** Replaces the rests by the lower bounds, and the powers by the upper ones. */
  private static void bound(double[] excesses, double[] rests, double[] powers) {
    for (int row = 0; row < powers.length; row++) {
      double power = powers[row];
      double excess = rests[row] + excesses[row];
      rests[row] = power + power * (excess - DOUBT) + 1;
      powers[row] = power + power * (excess + DOUBT) + 1;
    }
  }

  private void settle(double[] scores, double[] upper) {
    int count = 0;
    for (int row = 0; row < upper.length; row++) {
      // A branch here could not be predicted, so the sign bit does the counting.
      doubtful[count] = row;
      count += (int) (Double.doubleToRawLongBits(lower[row] - upper[row]) >>> 63);
    }
    for (int at = 0; at < count; at++) {
      upper[doubtful[at]] = Arithmetic.exp(-scores[doubtful[at]]) + 1;
    }
  }
}
