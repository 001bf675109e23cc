package lrml.core;

import weka.classifiers.Classifier;
import weka.classifiers.MultipleClassifiersCombiner;
import weka.classifiers.SingleClassifierEnhancer;
import weka.core.Randomizable;

/**
 * What to train.
 *
 * @param learner a short name such as {@code br}, or a MEKA command line
 * @param base the base classifier's Weka command line
 * @param kernel {@code forest} or {@code logistic} where the base may be replaced by that kernel
 *     with {@code trees} or {@code ridge}, otherwise {@code weka}
 * @param chain the order of a classifier chain
 * @param stopAtEmptyPair whether CLR drops all votes from its first pair without rows on, as Mulan
 *     1.5.0 does
 * @param seed any other than 1 replaces the seeds that the classifiers have
 */
public record Recipe(
    String learner,
    String base,
    String kernel,
    int trees,
    double ridge,
    int[] chain,
    boolean stopAtEmptyPair,
    int seed) {
  public boolean reseeds() {
    return seed != 1;
  }

  public Classifier baseClassifier() throws BadSetting {
    return seeded(Classifiers.fromCommandLine(base));
  }

  /** Gives the seed to the classifier, and to those that it wraps. */
  public <C extends Classifier> C seeded(C classifier) {
    if (reseeds() && classifier instanceof Randomizable drawing) {
      drawing.setSeed(seed);
    }
    if (classifier instanceof SingleClassifierEnhancer wrapper) {
      seeded(wrapper.getClassifier());
    } else if (classifier instanceof MultipleClassifiersCombiner committee) {
      for (Classifier member : committee.getClassifiers()) {
        seeded(member);
      }
    }
    return classifier;
  }
}
