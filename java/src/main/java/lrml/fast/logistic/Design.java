package lrml.fast.logistic;

import java.util.Arrays;
import lrml.fast.math.Arithmetic;

/**
 * The matrix of a logistic problem, and its two products with a vector. No sum changes its order:
 * speed comes from running independent sums side by side.
 */
final class Design {
  /** From this many columns, vector instructions along a row repay the cost of starting them. */
  private static final int WIDE = 16;

  /** So many sums stay in the nearest cache while their terms are added. */
  private static final int BLOCK = 1024;

  final double[] isOne;
  final double ridge;
  final Denominators denominators;

  private final double[][] columns;
  private final double[][] wideRows;
  private final double[] isZero;
  private final double[] probabilities;

  Design(double[][] terms, double[] classes, double ridge) {
    this.ridge = ridge;
    int rows = classes.length;
    columns = new double[terms.length + 1][];
    columns[0] = new double[rows];
    Arrays.fill(columns[0], 1);
    System.arraycopy(terms, 0, columns, 1, terms.length);
    wideRows = new double[columns.length < WIDE ? 0 : rows][columns.length];
    for (int row = 0; row < wideRows.length; row++) {
      for (int column = 0; column < columns.length; column++) {
        wideRows[row][column] = columns[column][row];
      }
    }
    isOne = classes;
    isZero = new double[rows];
    Arrays.setAll(isZero, row -> 1 - classes[row]);
    probabilities = new double[rows];
    denominators = new Denominators(rows);
  }

  /** The coefficients of class 0 against class 1, intercept first. */
  double[] fit() throws InterruptedException {
    double ones = Minimiser.dot(isOne, isOne);
    double[] start = new double[columns.length];
    start[0] = Arithmetic.log(isOne.length - ones + 1) - Arithmetic.log(ones + 1);
    return Minimiser.minimise(this, start);
  }

  void fillScores(double[] x, double[] scores) {
    Arrays.fill(scores, 0 + x[0]);
    int ungrouped = x.length - (x.length - 1) % 4;
    for (int from = 0; from < scores.length; from += BLOCK) {
      for (int next = 1; next < ungrouped; next += 4) {
        addFourTerms(x, next, scores, from, Math.min(from + BLOCK, scores.length));
      }
    }
    for (int next = ungrouped; next < x.length; next++) {
      addTerm(columns[next], x[next], scores);
    }
  }

  private void addFourTerms(double[] x, int first, double[] sum, int from, int to) {
    double[] a = columns[first];
    double[] b = columns[first + 1];
    double[] c = columns[first + 2];
    double[] d = columns[first + 3];
    double xa = x[first];
    double xb = x[first + 1];
    double xc = x[first + 2];
    double xd = x[first + 3];
    for (int row = from; row < to; row++) {
      sum[row] = sum[row] + a[row] * xa + b[row] * xb + c[row] * xc + d[row] * xd;
    }
  }

  private static void addTerm(double[] column, double coefficient, double[] sum) {
    for (int row = 0; row < sum.length; row++) {
      sum[row] += column[row] * coefficient;
    }
  }

  /** The likelihood's gradient, where class 0 has the probability 1 / denominator. */
  double[] slopes(double[] denominators) {
    for (int row = 0; row < probabilities.length; row++) {
      probabilities[row] = 1 / denominators[row];
    }
    double[] slopes = new double[columns.length + 7];
    for (int row = 0; row < wideRows.length; row += 2) {
      addTwoRows(row, slopes);
    }
    for (int first = 0; wideRows.length == 0 && first < columns.length; first += 8) {
      if (columns.length - first > 4) {
        fillEightSlopes(first, slopes);
      } else {
        fillFourSlopes(first, slopes);
      }
    }
    return Arrays.copyOf(slopes, columns.length);
  }

  /** Past the last row, the second adds zeros. */
  private void addTwoRows(int first, double[] sum) {
    boolean hasSecond = first + 1 < wideRows.length;
    double[] a = wideRows[first];
    double[] b = hasSecond ? wideRows[first + 1] : a;
    double pa = probabilities[first];
    double za = isZero[first];
    double pb = hasSecond ? probabilities[first + 1] : 0;
    double zb = hasSecond ? isZero[first + 1] : 0;
    for (int at = 0; at < a.length; at++) {
      sum[at] = sum[at] + pa * a[at] - za * a[at] + pb * b[at] - zb * b[at];
    }
  }

  /** A group that is short of columns repeats the last. */
  private double[] column(int index) {
    return columns[Math.min(index, columns.length - 1)];
  }

  private void fillFourSlopes(int first, double[] slopes) {
    double[] a = column(first), b = column(first + 1), c = column(first + 2), d = column(first + 3);
    double sumA = 0, sumB = 0, sumC = 0, sumD = 0;
    for (int row = 0; row < a.length; row++) {
      double predicted = probabilities[row];
      double observed = isZero[row];
      sumA = sumA + predicted * a[row] - observed * a[row];
      sumB = sumB + predicted * b[row] - observed * b[row];
      sumC = sumC + predicted * c[row] - observed * c[row];
      sumD = sumD + predicted * d[row] - observed * d[row];
    }
    System.arraycopy(new double[] {sumA, sumB, sumC, sumD}, 0, slopes, first, 4);
  }

  private void fillEightSlopes(int first, double[] slopes) {
    double[] a = column(first), b = column(first + 1), c = column(first + 2), d = column(first + 3);
    double[] e = column(first + 4), f = column(first + 5);
    double[] g = column(first + 6), h = column(first + 7);
    double sumA = 0, sumB = 0, sumC = 0, sumD = 0, sumE = 0, sumF = 0, sumG = 0, sumH = 0;
    for (int row = 0; row < a.length; row++) {
      double predicted = probabilities[row];
      double observed = isZero[row];
      sumA = sumA + predicted * a[row] - observed * a[row];
      sumB = sumB + predicted * b[row] - observed * b[row];
      sumC = sumC + predicted * c[row] - observed * c[row];
      sumD = sumD + predicted * d[row] - observed * d[row];
      sumE = sumE + predicted * e[row] - observed * e[row];
      sumF = sumF + predicted * f[row] - observed * f[row];
      sumG = sumG + predicted * g[row] - observed * g[row];
      sumH = sumH + predicted * h[row] - observed * h[row];
    }
    double[] sums = {sumA, sumB, sumC, sumD, sumE, sumF, sumG, sumH};
    System.arraycopy(sums, 0, slopes, first, 8);
  }
}
