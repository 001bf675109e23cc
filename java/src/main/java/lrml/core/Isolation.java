package lrml.core;

import java.io.NotSerializableException;
import java.util.Set;
import weka.classifiers.Classifier;

/**
 * Keeps predictions on one trained object of Weka, Mulan or MEKA from affecting each other. Such an
 * object passes rows through filters that it owns, so two threads cannot share it; and it may keep
 * something of each row, as IBk widens its ranges and a power set moves its generator on.
 *
 * <p>The trained object is its own lock. Within one call rows still go to it in order, as in the
 * libraries' own evaluations, whose results we keep.
 */
public final class Isolation {
  private static final Set<String> UNCHANGED_BY_PREDICTING =
      Set.of(
          "weka.classifiers.bayes.NaiveBayes",
          "weka.classifiers.bayes.NaiveBayesUpdateable",
          "weka.classifiers.functions.Logistic",
          "weka.classifiers.trees.HoeffdingTree",
          "weka.classifiers.trees.J48",
          "weka.classifiers.trees.REPTree",
          "weka.classifiers.trees.RandomForest",
          "weka.classifiers.trees.RandomTree");

  public interface Work<T, R> {
    R on(T trained) throws Exception;
  }

  private Isolation() {}

  /** True unless the classifier is known to keep nothing of the rows that it predicts. */
  public static boolean mayChange(Classifier classifier) {
    return !UNCHANGED_BY_PREDICTING.contains(classifier.getClass().getName());
  }

  /**
   * Works on a fresh copy if the work may change the object and it can be copied. Otherwise callers
   * take turns.
   */
  public static <T, R> R run(T trained, boolean mayChange, Work<T, R> work) throws Exception {
    T copy;
    synchronized (trained) {
      if (!mayChange) {
        return work.on(trained);
      }
      try {
        copy = Serial.copy(trained);
      } catch (NotSerializableException uncopyable) {
        return work.on(trained);
      }
    }
    return work.on(copy);
  }
}
