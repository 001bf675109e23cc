import java.io.FileReader;
import java.util.Random;
import mulan.classifier.MultiLabelLearner;
import mulan.classifier.transformation.BinaryRelevance;
import mulan.classifier.transformation.CalibratedLabelRanking;
import mulan.classifier.transformation.ClassifierChain;
import mulan.data.LabelNodeImpl;
import mulan.data.LabelsMetaDataImpl;
import mulan.data.MultiLabelInstances;
import weka.classifiers.Classifier;
import weka.classifiers.functions.Logistic;
import weka.classifiers.trees.RandomForest;
import weka.core.Instance;
import weka.core.Instances;

/** Ten folds of Mulan with no Python. Arguments: ARFF file, label count, learner, base. */
public final class PlainMulan {
  public static void main(String[] arguments) throws Exception {
    Instances data;
    try (FileReader file = new FileReader(arguments[0])) {
      data = new Instances(file);
    }
    int labels = Integer.parseInt(arguments[1]);
    int first = data.numAttributes() - labels;
    LabelsMetaDataImpl names = new LabelsMetaDataImpl();
    for (int label = 0; label < labels; label++) {
      names.addRootNode(new LabelNodeImpl(data.attribute(first + label).name()));
    }
    data.randomize(new Random(1));
    double completeness = 0;
    for (int fold = 0; fold < 10; fold++) {
      Classifier base = arguments[3].equals("forest") ? new RandomForest() : new Logistic();
      MultiLabelLearner learner =
          switch (arguments[2]) {
            case "br" -> new BinaryRelevance(base);
            case "cc" -> new ClassifierChain(base);
            default -> new CalibratedLabelRanking(base);
          };
      learner.build(new MultiLabelInstances(data.trainCV(10, fold), names));
      Instances test = data.testCV(10, fold);
      int decided = 0;
      for (Instance row : test) {
        for (int label = 0; label < labels; label++) {
          row.setMissing(first + label);
        }
        boolean[] bits = learner.makePrediction(row).getBipartition();
        for (int label = 0; label < labels; label += 2) {
          decided += bits[label] != bits[label + 1] ? 1 : 0;
        }
      }
      completeness += 2.0 * decided / labels / test.size() / 10;
    }
    System.out.println(completeness);
  }
}
