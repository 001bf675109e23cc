import java.util.Locale;
import java.util.Random;
import mulan.classifier.MultiLabelLearner;
import mulan.classifier.transformation.BinaryRelevance;
import mulan.classifier.transformation.ClassifierChain;
import mulan.data.MultiLabelInstances;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.core.Instance;
import weka.core.Instances;

/** The thesis's cross-validation on Weka and Mulan alone. Arguments: ARFF LABELS br|cc CLASSIFIER */
public final class CheckCell {
  private static final int FOLDS = 10;

  public static void main(String[] arguments) throws Exception {
    int labels = Integer.parseInt(arguments[1]);
    // Told that the last columns are the labels, Mulan reads no XML file and so needs no JAXB.
    MultiLabelInstances data = new MultiLabelInstances(arguments[0], labels * (labels - 1));
    Instances rows = new Instances(data.getDataSet());
    rows.randomize(new Random(1));

    double correctness = 0;
    double completeness = 0;
    for (int fold = 0; fold < FOLDS; fold++) {
      MultiLabelLearner learner = learner(arguments[2], arguments[3]);
      learner.build(new MultiLabelInstances(rows.trainCV(FOLDS, fold), data.getLabelsMetaData()));
      Instances test = rows.testCV(FOLDS, fold);
      for (Instance row : test) {
        double[] scores = score(learner, row, data.getLabelIndices());
        correctness += scores[0] / test.size() / FOLDS;
        completeness += scores[1] / test.size() / FOLDS;
      }
    }
    System.out.printf(Locale.ROOT, "correctness %.4f completeness %.4f%n", correctness, completeness);
  }

  private static MultiLabelLearner learner(String name, String baseClass) throws Exception {
    Classifier base = AbstractClassifier.forName(baseClass, new String[0]);
    return switch (name) {
      case "br" -> new BinaryRelevance(base);
      case "cc" -> new ClassifierChain(base);
      default -> throw new IllegalArgumentException("the learner is br or cc, not " + name);
    };
  }

  /** Correctness and completeness of one row, whose truth is a complete ranking. */
  private static double[] score(MultiLabelLearner learner, Instance row, int[] columns)
      throws Exception {
    Instance hidden = (Instance) row.copy();
    for (int column : columns) {
      hidden.setMissing(column);
    }
    boolean[] bits = learner.makePrediction(hidden).getBipartition();
    double right = 0;
    double wrong = 0;
    // Columns come in twos, a>b then b>a. Both bits, or neither, is an abstention.
    for (int at = 0; at < bits.length; at += 2) {
      if (bits[at] == bits[at + 1]) {
        continue;
      }
      if (bits[at] == (row.value(columns[at]) == 1)) {
        right++;
      } else {
        wrong++;
      }
    }
    double decided = right + wrong;
    return new double[] {decided == 0 ? 0 : (right - wrong) / decided, decided / (bits.length / 2)};
  }
}
