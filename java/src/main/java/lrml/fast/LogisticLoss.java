package lrml.fast;

import java.util.Arrays;
import weka.core.Optimization;

/**
 * The penalised likelihood of a binary logistic model, for Weka's own optimiser.
 *
 * <p>Every sum adds the same numbers in the same order as Weka's Logistic. What is saved: the
 * optimiser asks for value and gradient at one point, often twice, and both need the same scores;
 * and sums that do not depend on each other run side by side.
 */
final class LogisticLoss extends Optimization {
  /** Past this score, 1 + exp(-score) rounds to 1. */
  private static final double SATURATED = 38;

  private final double[][] columns;
  private final double[] isOne;
  private final double[] isZero;
  private final double ridge;
  private final double[] scores;
  private final double[] denominators;
  private final double[] probabilities;

  private double[] point;
  private Double loss;
  private double[] gradient;

  LogisticLoss(double[][] terms, double[] classes, double ridge) {
    this.ridge = ridge;
    int rows = classes.length;
    columns = new double[terms.length + 1][];
    columns[0] = new double[rows];
    Arrays.fill(columns[0], 1);
    System.arraycopy(terms, 0, columns, 1, terms.length);
    isOne = classes;
    isZero = new double[rows];
    Arrays.setAll(isZero, row -> 1 - classes[row]);
    scores = new double[rows];
    denominators = new double[rows];
    probabilities = new double[rows];
  }

  /** The coefficients of class 0 against class 1, intercept first. */
  double[] minimise() throws Exception {
    double ones = Arrays.stream(isOne).sum();
    double[] start = new double[columns.length];
    start[0] = Arithmetic.log(isOne.length - ones + 1) - Arithmetic.log(ones + 1);
    double[][] unbounded = new double[2][start.length];
    Arrays.fill(unbounded[0], Double.NaN);
    Arrays.fill(unbounded[1], Double.NaN);
    double[] found = findArgmin(start, unbounded);
    while (found == null) {
      found = findArgmin(getVarbValues(), unbounded);
    }
    return found;
  }

  private void moveTo(double[] x) {
    if (Arrays.equals(x, point)) {
      return;
    }
    point = x.clone();
    loss = null;
    gradient = null;
    Arrays.fill(scores, 0);
    int next = 0;
    for (; next + 4 <= x.length; next += 4) {
      addFourTerms(x, next);
    }
    for (; next < x.length; next++) {
      addTerm(columns[next], x[next]);
    }
    fillDenominators();
  }

  private void addFourTerms(double[] x, int first) {
    double[] sum = scores;
    double[] a = columns[first];
    double[] b = columns[first + 1];
    double[] c = columns[first + 2];
    double[] d = columns[first + 3];
    double xa = x[first];
    double xb = x[first + 1];
    double xc = x[first + 2];
    double xd = x[first + 3];
    for (int row = 0; row < sum.length; row++) {
      sum[row] = sum[row] + a[row] * xa + b[row] * xb + c[row] * xc + d[row] * xd;
    }
  }

  private void addTerm(double[] column, double coefficient) {
    double[] sum = scores;
    for (int row = 0; row < sum.length; row++) {
      sum[row] += column[row] * coefficient;
    }
  }

  private void fillDenominators() {
    for (int row = 0; row < scores.length; row++) {
      double score = scores[row];
      denominators[row] = (score > SATURATED ? 0 : Arithmetic.exp(-score)) + LinearModel.one(score);
    }
  }

  @Override
  protected double objectiveFunction(double[] x) {
    moveTo(x);
    if (loss == null) {
      double sum = negativeLogLikelihood();
      for (int term = 1; term < x.length; term++) {
        sum += ridge * x[term] * x[term];
      }
      loss = sum;
    }
    return loss;
  }

  private double negativeLogLikelihood() {
    double sum = 0;
    for (int row = 0; row < scores.length; row++) {
      double denominator = denominators[row];
      sum -= -scores[row] * isOne[row] - (denominator == 1 ? 0 : Arithmetic.log(denominator));
    }
    return sum;
  }

  @Override
  protected double[] evaluateGradient(double[] x) {
    moveTo(x);
    if (gradient == null) {
      fillProbabilities();
      gradient = new double[x.length];
      for (int first = 0; first < x.length; first += 4) {
        fillFourSlopes(first);
      }
      if (Double.isNaN(gradient[0])) {
        throw new ArithmeticException("logistic regression overflowed: rescale the features");
      }
      for (int term = 1; term < x.length; term++) {
        gradient[term] += 2 * ridge * x[term];
      }
    }
    return gradient.clone();
  }

  private void fillProbabilities() {
    for (int row = 0; row < probabilities.length; row++) {
      probabilities[row] = 1 / denominators[row];
    }
  }

  /** The last group repeats the last column where it is short of four. */
  private void fillFourSlopes(int first) {
    int last = columns.length - 1;
    double[] a = columns[first];
    double[] b = columns[Math.min(first + 1, last)];
    double[] c = columns[Math.min(first + 2, last)];
    double[] d = columns[Math.min(first + 3, last)];
    double sumA = 0;
    double sumB = 0;
    double sumC = 0;
    double sumD = 0;
    for (int row = 0; row < a.length; row++) {
      double predicted = probabilities[row];
      double observed = isZero[row];
      sumA = sumA + predicted * a[row] - observed * a[row];
      sumB = sumB + predicted * b[row] - observed * b[row];
      sumC = sumC + predicted * c[row] - observed * c[row];
      sumD = sumD + predicted * d[row] - observed * d[row];
    }
    gradient[first] = sumA;
    gradient[Math.min(first + 1, last)] = sumB;
    gradient[Math.min(first + 2, last)] = sumC;
    gradient[Math.min(first + 3, last)] = sumD;
  }

  @Override
  public String getRevision() {
    return "";
  }
}
