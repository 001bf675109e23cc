package lrml.library;

import weka.classifiers.Classifier;
import weka.classifiers.SingleClassifierEnhancer;
import weka.core.Instance;
import weka.core.Instances;

/**
 * Answers by itself where the class has one value, which most Weka classifiers refuse. MEKA's power
 * sets make such a class from constant labels. Model files name this class: keep name and fields.
 */
public final class UnaryClassGuard extends SingleClassifierEnhancer {
  private static final long serialVersionUID = 1;

  UnaryClassGuard(Classifier base) {
    setClassifier(base);
  }

  @Override
  public void buildClassifier(Instances train) throws Exception {
    if (train.numClasses() > 1) {
      getClassifier().buildClassifier(train);
    }
  }

  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    return row.numClasses() > 1 ? getClassifier().distributionForInstance(row) : new double[] {1};
  }

  @Override
  public String toString() {
    return getClassifier().toString();
  }
}
