package lrml.fast.logistic;

import static lrml.fast.logistic.Denominators.SAFE;
import static lrml.fast.logistic.Denominators.SATURATED;

import lrml.fast.math.Arithmetic;

/**
 * The penalised likelihood of a binary logistic model at one point, worked out only as far as it is
 * asked for. Every sum adds the same numbers in the same order as Weka's Logistic.
 *
 * <p>The exact value takes a logarithm for each row. Most steps need only bounds, which take one of
 * a product.
 */
final class LogisticLoss {
  /** Below this score, exp(-score) is infinite. */
  private static final double OVERFLOWING = -709.79;

  /** The estimate adds up blocks of so many rows, which loses less than one long sum. */
  private static final int BLOCK = 128;

  private final Design design;
  private final double[] scores;
  private final double[] denominators;

  private double[] point;
  private double lowestScore;
  private boolean hasDenominators;
  private double[] gradient;

  // NaN until known.
  private double value;
  private double estimate;
  private double error;

  LogisticLoss(Design design) {
    this.design = design;
    scores = new double[design.isOne.length];
    denominators = new double[scores.length];
  }

  void moveTo(double[] coefficients) {
    point = coefficients;
    hasDenominators = false;
    gradient = null;
    value = Double.NaN;
    estimate = Double.NaN;
    design.fillScores(point, scores);
    double lowest = 0;
    for (double score : scores) {
      // Only scores near overflow matter, and a branch that is never taken costs next to nothing.
      if (!(score >= SAFE)) {
        lowest = Math.min(lowest, score);
      }
    }
    Minimiser.require(Double.isFinite(lowest));
    lowestScore = lowest;
    if (lowest < OVERFLOWING) {
      assumeValue(Double.POSITIVE_INFINITY);
    }
  }

  double[] point() {
    return point;
  }

  void assumeValue(double known) {
    value = known;
    estimate = known;
    error = 0;
  }

  boolean isInfinite() {
    return !Double.isFinite(atMost()) && Double.isInfinite(value());
  }

  double atLeast() {
    return estimate() - error;
  }

  double atMost() {
    return estimate() + error;
  }

  private double estimate() {
    if (Double.isNaN(estimate) && lowestScore < SAFE) {
      value();
    } else if (Double.isNaN(estimate)) {
      fillEstimate();
    }
    return estimate;
  }

  private void fillEstimate() {
    fillDenominators();
    double[] isOne = design.isOne;
    double loss = 0;
    double sizes = 0;
    for (int first = 0; first < scores.length; first += BLOCK) {
      double mantissas = 1;
      long exponents = 0;
      double linear = 0;
      for (int row = first, end = Math.min(first + BLOCK, scores.length); row < end; row++) {
        long bits = Double.doubleToRawLongBits(denominators[row]);
        exponents += (bits >>> 52) - 1023;
        mantissas *= Arithmetic.mantissa(bits);
        linear += scores[row] * isOne[row];
        sizes += Math.abs(scores[row]);
      }
      loss += linear + (exponents * Arithmetic.LN_2 + Math.log(mantissas));
    }
    Minimiser.require(Double.isFinite(sizes));
    estimate = penalised(loss);
    // Several times what both ways can lose. Terms cancel within a row or block, not between them.
    double within = (BLOCK + 16) * (sizes + scores.length);
    double between = (scores.length + point.length + 16) * Math.abs(estimate);
    error = 0x1p-51 * (within + between);
  }

  double value() {
    if (Double.isNaN(value)) {
      fillDenominators();
      double[] isOne = design.isOne;
      double sum = 0;
      for (int row = 0; row < scores.length; row++) {
        double score = scores[row];
        // Far from 0, the logarithm rounds to 0 or to -score.
        boolean isLinear = Math.abs(score) > SATURATED && score >= SAFE;
        double log = isLinear ? Math.max(-score, 0) : Arithmetic.log(denominators[row]);
        sum -= -score * isOne[row] - log;
      }
      assumeValue(penalised(sum));
      Minimiser.require(!Double.isNaN(value));
    }
    return value;
  }

  private double penalised(double loss) {
    double sum = loss;
    for (int term = 1; term < point.length; term++) {
      sum += design.ridge * point[term] * point[term];
    }
    return sum;
  }

  double[] gradient() {
    if (gradient == null) {
      fillDenominators();
      gradient = design.slopes(denominators);
      Minimiser.require(!Double.isNaN(gradient[0]));
      for (int term = 1; term < point.length; term++) {
        gradient[term] += 2 * design.ridge * point[term];
      }
    }
    return gradient;
  }

  private void fillDenominators() {
    if (!hasDenominators) {
      design.denominators.fill(scores, lowestScore, denominators);
      hasDenominators = true;
    }
  }
}
