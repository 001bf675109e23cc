package lrml.fast.logistic;

import java.util.Arrays;

/** BFGS without bounds. It visits exactly the points that Weka 3.7.10's optimiser does. */
final class Minimiser {
  /** The square root of the machine's precision. */
  static final double TINY = 0x1p-26;

  private static final int STEPS_PER_ROUND = 200;

  private LogisticLoss here;
  private LogisticLoss there;

  private Minimiser(Design design) {
    here = new LogisticLoss(design);
    there = new LogisticLoss(design);
  }

  static double[] minimise(Design design, double[] start) throws InterruptedException {
    Minimiser minimiser = new Minimiser(design);
    double[] reached = start;
    boolean converged;
    do {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      minimiser.here.moveTo(reached);
      converged = minimiser.runRound();
      reached = minimiser.here.point();
    } while (!converged);
    return reached;
  }

  static void require(boolean isDefined) {
    if (!isDefined) {
      throw new ArithmeticException("logistic regression overflowed: rescale the features");
    }
  }

  static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int at = 0; at < a.length; at++) {
      sum += a[at] * b[at];
    }
    return sum;
  }

  static double length(double[] vector) {
    return Math.sqrt(dot(vector, vector));
  }

  /** The largest change of a coordinate, relative to that coordinate where it is over 1. */
  static double relativeSize(double[] change, double[] point) {
    double largest = 0;
    for (int at = 0; at < point.length; at++) {
      largest = Math.max(largest, Math.abs(change[at]) / Math.max(Math.abs(point[at]), 1));
    }
    return largest;
  }

  /** Returns whether it converged. Each round forgets the curvature of the one before. */
  private boolean runRound() {
    int size = here.point().length;
    Curvature curvature = new Curvature(size);
    double[] direction = minus(new double[size], here.gradient());
    double longestStep = 100 * Math.max(length(direction), size);
    for (int step = 0; step < STEPS_PER_ROUND; step++) {
      LineSearch search = new LineSearch(here, there, direction, longestStep);
      if (!search.advance()) {
        return true;
      }
      LogisticLoss before = here;
      here = there;
      there = before;
      double[] moved = minus(here.point(), before.point());
      double[] turned = minus(here.gradient(), before.gradient());
      double bend = dot(moved, turned);
      if (relativeSize(moved, here.point()) < TINY || Math.abs(bend) < TINY || isFlat(direction)) {
        return true;
      }
      if (!(bend < Math.max(TINY * length(moved) * length(turned), TINY))) {
        curvature.add(1 / bend, turned);
        curvature.add(1 / search.startSlope, before.gradient());
      }
      direction = curvature.newtonStep(here.gradient());
    }
    return false;
  }

  private boolean isFlat(double[] direction) {
    double[] gradient = here.gradient();
    double steepest = 0;
    for (int at = 0; at < gradient.length; at++) {
      steepest = Math.max(steepest, Math.abs(gradient[at]) * Math.max(Math.abs(direction[at]), 1));
    }
    boolean surelyNot = steepest > 2 * TINY * Math.max(here.atMost(), 1);
    return !surelyNot && steepest / Math.max(Math.abs(here.value()), 1) < TINY;
  }

  private static double[] minus(double[] a, double[] b) {
    double[] difference = new double[a.length];
    Arrays.setAll(difference, at -> a[at] - b[at]);
    return difference;
  }
}
