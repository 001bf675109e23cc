package lrml.fast.logistic;

import java.util.Arrays;

/**
 * The BFGS estimate of a Hessian as L D L', changed in place by methods C1 and C2 of Gill, Golub,
 * Murray and Saunders (1974). Each number is rounded as in Weka's optimiser, but the work runs down
 * columns, which the compiler turns into vector instructions.
 */
final class Curvature {
  /** L below its unit diagonal, column by column. */
  private final double[][] columns;

  private final double[] diagonal;

  Curvature(int size) {
    columns = new double[size][size];
    diagonal = new double[size];
    Arrays.fill(diagonal, 1);
  }

  /** Adds weight times v v'. */
  void add(double weight, double[] v) {
    if (weight > 0) {
      raise(weight, v.clone());
    } else {
      lower(weight, v);
    }
  }

  private void raise(double weight, double[] rest) {
    double remaining = weight;
    for (int at = 0; at < rest.length; at++) {
      double lead = rest[at];
      double before = diagonal[at];
      diagonal[at] = before + remaining * lead * lead;
      changeColumn(at, rest, lead, lead * remaining / diagonal[at]);
      remaining *= before / diagonal[at];
    }
  }

  private void lower(double weight, double[] v) {
    double[] leads = v.clone();
    double tail = 0;
    for (int at = 0; at < leads.length; at++) {
      eliminate(at, leads, 1);
      tail += leads[at] * leads[at] / diagonal[at];
    }
    double[] rest = v.clone();
    double remaining = weight;
    double sigma = weight / (1 + Math.sqrt(Math.max(1 + weight * tail, 0)));
    for (int at = 0; at < rest.length; at++) {
      boolean isLast = at == rest.length - 1;
      double part = leads[at] * leads[at] / diagonal[at];
      tail = Math.max(tail - part, 0);
      double theta = 1 + sigma * part;
      double fromTail = sigma * sigma * part * tail;
      double factor = theta * theta + (isLast ? fromTail : Math.max(fromTail, Minimiser.TINY));
      diagonal[at] *= factor;
      changeColumn(at, rest, leads[at], remaining * leads[at] / diagonal[at]);
      remaining /= factor;
      double root = Math.sqrt(factor);
      sigma *= (1 + root) / (root * (theta + root));
      Minimiser.require(!Double.isNaN(diagonal[at]) && (isLast || Double.isFinite(sigma)));
    }
  }

  private void changeColumn(int at, double[] rest, double lead, double gain) {
    double[] column = columns[at];
    for (int row = at + 1; row < rest.length; row++) {
      double left = rest[row] - lead * column[row];
      rest[row] = left;
      column[row] += gain * left;
    }
  }

  /** One step of forward substitution, with the column multiplied by {@code scale}. */
  private void eliminate(int at, double[] values, double scale) {
    double[] column = columns[at];
    double solved = values[at] / scale;
    values[at] = solved;
    for (int row = at + 1; row < values.length; row++) {
      values[row] -= column[row] * scale * solved;
    }
  }

  /** The step to the minimum of the quadratic model. */
  double[] newtonStep(double[] gradient) {
    double[] step = new double[gradient.length];
    Arrays.setAll(step, at -> -gradient[at]);
    for (int at = 0; at < step.length; at++) {
      eliminate(at, step, diagonal[at]);
    }
    for (int at = step.length - 1; at >= 0; at--) {
      double[] column = columns[at];
      double value = step[at];
      for (int row = at + 1; row < step.length; row++) {
        value -= column[row] * step[row];
      }
      Minimiser.require(!Double.isNaN(value));
      step[at] = value;
    }
    return step;
  }
}
