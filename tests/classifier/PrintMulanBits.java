import mulan.classifier.MultiLabelLearner;
import mulan.classifier.lazy.MLkNN;
import mulan.classifier.transformation.BinaryRelevance;
import mulan.classifier.transformation.CalibratedLabelRanking;
import mulan.classifier.transformation.ClassifierChain;
import mulan.classifier.transformation.LabelPowerset;
import mulan.data.MultiLabelInstances;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.core.Instance;

/** Takes a folder, then a data set, a learner and a base for each run. Prints a line of bits for each. */
public final class PrintMulanBits {
  public static void main(String[] words) throws Exception {
    for (int at = 1; at < words.length; at += 3) {
      String name = words[0] + "/" + words[at];
      Classifier base = AbstractClassifier.forName(words[at + 2], new String[0]);
      MultiLabelLearner learner =
          switch (words[at + 1]) {
            case "br" -> new BinaryRelevance(base);
            case "cc" -> new ClassifierChain(base);
            case "clr" -> new CalibratedLabelRanking(base);
            case "lp" -> new LabelPowerset(base);
            default -> new MLkNN();
          };
      learner.build(new MultiLabelInstances(name + "-train.arff", name + ".xml"));
      for (Instance row : new MultiLabelInstances(name + "-test.arff", name + ".xml").getDataSet()) {
        for (boolean bit : learner.makePrediction(row).getBipartition()) {
          System.out.print(bit ? 1 : 0);
        }
      }
      System.out.println();
    }
  }
}
