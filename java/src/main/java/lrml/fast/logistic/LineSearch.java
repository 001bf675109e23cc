package lrml.fast.logistic;

/**
 * Looks along one direction for a step that meets Wolfe's two conditions, as Dennis and Schnabel
 * (1983) do, with the constants and the rounding of Weka 3.7.10.
 */
final class LineSearch {
  private static final double DECREASE = 1e-4;
  private static final double FLATTENING = 0.9;
  private static final double RESOLUTION = 1e-6;

  /** A step and the loss there. */
  private record Sample(double step, double value) {}

  final double startSlope;

  private final LogisticLoss start;
  private final LogisticLoss trial;
  private final double[] direction;
  private final double relativeSize;
  private final double shortestStep;
  private final double longestStep;

  /** Where {@code trial} stands, in multiples of the direction. */
  private double step;

  /** At the latest step whose slope was asked for. */
  private double slope;

  /** Shortens {@code direction} in place if it is longer than {@code reach}. */
  LineSearch(LogisticLoss start, LogisticLoss trial, double[] direction, double reach) {
    this.start = start;
    this.trial = trial;
    this.direction = direction;
    double length = Minimiser.length(direction);
    for (int at = 0; length > reach && at < direction.length; at++) {
      direction[at] *= reach / length;
    }
    longestStep = length > reach ? 1 : reach / length;
    startSlope = Minimiser.dot(start.gradient(), direction);
    relativeSize = Minimiser.relativeSize(direction, start.point());
    shortestStep = RESOLUTION / relativeSize;
  }

  /** Moves {@code trial} to the step found, or returns false if none is worth taking. */
  boolean advance() {
    Minimiser.require(startSlope <= Minimiser.TINY);
    if (startSlope >= -Minimiser.TINY || relativeSize <= Minimiser.TINY) {
      return false;
    }
    Sample rejected = null;
    boolean overflowed = false;
    double firstValue = Double.NaN;
    moveTo(1);
    while (true) {
      while (trial.isInfinite()) {
        overflowed = true;
        if (step / 2 <= Math.ulp(1.0)) {
          return true;
        }
        moveTo(step / 2);
      }
      if (hasFallenEnough()) {
        settle(rejected);
        return true;
      }
      if (step < shortestStep) {
        return !overflowed && firstValue < start.value() && takeAnyway(1, trial.value());
      }
      if (rejected == null) {
        firstValue = trial.value();
      }
      Sample latest = sample();
      moveTo(shorterStep(rejected, latest));
      rejected = latest;
    }
  }

  private void settle(Sample rejected) {
    if (hasFlattened()) {
      return;
    }
    if (rejected == null) {
      lengthen();
    } else {
      narrow(sample(), rejected);
    }
  }

  private void lengthen() {
    double low = Double.NaN;
    while (step < longestStep && hasFallenEnough()) {
      low = step;
      moveTo(Math.min(2 * step, longestStep));
      if (hasFlattened()) {
        return;
      }
    }
    Sample high = sample();
    if (Double.isNaN(low)) {
      takeAnyway(1, start.value());
    } else {
      moveTo(low);
      narrow(sample(), high);
    }
  }

  /** The minimum of the parabola through one rejected step, or of the cubic through two. */
  private double shorterStep(Sample earlier, Sample latest) {
    double near = latest.step();
    double rise = latest.value() - start.value();
    if (earlier == null) {
      return Math.max(-0.5 * near * startSlope / (rise / near - startSlope), 0.1 * near);
    }
    double far = earlier.step();
    double nearExcess = rise - near * startSlope;
    double farExcess = earlier.value() - start.value() - far * startSlope;
    double cubic = (nearExcess / (near * near) - farExcess / (far * far)) / (near - far);
    double square =
        (-far * nearExcess / (near * near) + near * farExcess / (far * far)) / (near - far);
    double root = Math.sqrt(Math.max(square * square - 3 * cubic * startSlope, 0));
    double lowest =
        cubic == 0
            ? -startSlope / (2 * square)
            : Math.min(root - square, Double.MAX_VALUE) / (3 * cubic);
    return Math.max(Math.min(lowest, 0.5 * near), 0.1 * near);
  }

  /** Between a step that is still steep and one that goes too far. */
  private void narrow(Sample tooShort, Sample tooLong) {
    Sample low = tooShort;
    double highValue = tooLong.value();
    double width = tooLong.step() - low.step();
    while (width >= shortestStep) {
      double toVertex = -0.5 * slope * width * width / (highValue - low.value() - slope * width);
      double gain = Math.max(toVertex, 0.2 * width);
      if (low.step() + gain >= tooLong.step()) {
        gain = width;
        moveTo(tooLong.step());
      } else {
        moveTo(low.step() + gain);
      }
      if (!hasFallenEnough()) {
        width = gain;
        highValue = trial.value();
      } else if (hasFlattened()) {
        return;
      } else {
        width -= gain;
        low = sample();
      }
    }
    takeAnyway(low.step(), low.value());
  }

  /** Weka goes on with this value even where it belongs to another step. */
  private boolean takeAnyway(double chosen, double value) {
    moveTo(chosen);
    trial.assumeValue(value);
    return true;
  }

  private boolean hasFallenEnough() {
    double fall = DECREASE * step * startSlope;
    if (trial.atMost() <= start.atLeast() + fall) {
      return true;
    }
    return trial.value() <= start.value() + fall;
  }

  private boolean hasFlattened() {
    slope = Minimiser.dot(trial.gradient(), direction);
    return slope >= FLATTENING * startSlope;
  }

  private Sample sample() {
    return new Sample(step, trial.value());
  }

  private void moveTo(double chosen) {
    step = chosen;
    double[] point = start.point().clone();
    for (int at = 0; at < point.length; at++) {
      point[at] += step * direction[at];
    }
    trial.moveTo(point);
  }
}
