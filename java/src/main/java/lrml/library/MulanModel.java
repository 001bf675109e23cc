package lrml.library;

import java.util.List;
import java.util.Random;
import lrml.core.Classifiers;
import lrml.core.Isolation;
import lrml.core.Model;
import lrml.core.Names;
import lrml.core.Prediction;
import lrml.core.Recipe;
import lrml.core.Serial;
import lrml.core.Table;
import mulan.classifier.MultiLabelLearner;
import mulan.classifier.MultiLabelOutput;
import mulan.classifier.lazy.MLkNN;
import mulan.classifier.meta.RAkEL;
import mulan.classifier.transformation.BinaryRelevance;
import mulan.classifier.transformation.CalibratedLabelRanking;
import mulan.classifier.transformation.ClassifierChain;
import mulan.classifier.transformation.EnsembleOfClassifierChains;
import mulan.classifier.transformation.LabelPowerset;
import mulan.classifier.transformation.PrunedSets;
import mulan.classifier.transformation.TransformationBasedMultiLabelLearner;
import mulan.data.LabelNodeImpl;
import mulan.data.LabelsMetaDataImpl;
import mulan.data.MultiLabelInstances;
import weka.classifiers.Classifier;
import weka.core.Instances;

/** One of Mulan's own learners over one of Weka's own classifiers: the reference engine. */
public record MulanModel(MultiLabelLearner learner, int labels) implements Model {
  public static final String KIND = "mulan";

  public static MulanModel fit(Table train, byte[][] bits, Recipe recipe) throws Exception {
    LabelsMetaDataImpl names = new LabelsMetaDataImpl();
    for (int label = 0; label < bits.length; label++) {
      names.addRootNode(new LabelNodeImpl(Table.labelName(label)));
    }
    MultiLabelLearner learner = untrained(recipe);
    if (recipe.reseeds()) {
      reseed(learner, recipe.seed());
    }
    learner.build(new MultiLabelInstances(Layout.LABELS_LAST.labelled(train, bits), names));
    if (recipe.stopAtEmptyPair() && learner instanceof CalibratedLabelRanking) {
      String type = CalibratedLabelRanking.class.getName();
      boolean[] withoutRows = (boolean[]) Classifiers.protectedField(learner, type, "nodata");
      for (int pair = 1; pair < withoutRows.length; pair++) {
        withoutRows[pair] |= withoutRows[pair - 1];
      }
    }
    return new MulanModel(learner, bits.length);
  }

  private static MultiLabelLearner untrained(Recipe recipe) throws Exception {
    Classifier base = recipe.baseClassifier();
    return switch (recipe.learner()) {
      case "br" -> new BinaryRelevance(base);
      case "cc" -> new ClassifierChain(base, recipe.chain());
      case "clr" -> new CalibratedLabelRanking(base);
      case "ecc" -> new EnsembleOfClassifierChains(base, 10, true, true);
      case "lp" -> new LabelPowerset(base);
      case "rakel" -> new RAkEL(new LabelPowerset(base));
      case "ps" -> new PrunedSets(base, 3, PrunedSets.Strategy.A, 2);
      case "mlknn" -> new MLkNN(10, 1.0);
      default -> throw new IllegalArgumentException("no Mulan learner " + recipe.learner());
    };
  }

  private static void reseed(MultiLabelLearner learner, int seed) throws Exception {
    if (learner instanceof RAkEL subsets) {
      subsets.setSeed(seed);
    } else if (learner instanceof LabelPowerset powerSet) {
      powerSet.setSeed(seed);
    } else if (learner instanceof EnsembleOfClassifierChains) {
      String type = EnsembleOfClassifierChains.class.getName();
      ((Random) Classifiers.protectedField(learner, type, "rand")).setSeed(seed);
    }
  }

  @Override
  public Prediction predict(Table test) throws Exception {
    return Isolation.run(learner, mayChange(), predictor -> predict(predictor, test));
  }

  @Override
  public Prediction predictAndDiscard(Table test) throws Exception {
    return predict(learner, test);
  }

  private boolean mayChange() {
    // Power sets break ties with a generator that moves on.
    return learner instanceof LabelPowerset
        || learner instanceof RAkEL
        || learner instanceof TransformationBasedMultiLabelLearner overBase
            && Isolation.mayChange(overBase.getBaseClassifier());
  }

  private Prediction predict(MultiLabelLearner predictor, Table test) throws Exception {
    Instances rows = Layout.LABELS_LAST.unlabelled(test, labels);
    Prediction prediction = new Prediction(test.rows(), labels);
    prediction.ranOn("weka");
    for (int row = 0; row < test.rows(); row++) {
      MultiLabelOutput output = predictor.makePrediction(rows.instance(row));
      if (output == null) {
        throw new IllegalStateException("the base classifier failed on test row " + (row + 1));
      }
      boolean[] bits = output.getBipartition();
      double[] confidences = output.getConfidences();
      for (int label = 0; label < labels; label++) {
        // MLkNN tosses an unseeded coin on a tie; in the other learners a tie sets the bit.
        boolean tossed = learner instanceof MLkNN && confidences[label] == 0.5;
        prediction.set(label, row, bits[label] || tossed, confidences[label]);
      }
    }
    return prediction;
  }

  @Override
  public List<Names.Text> texts(Names names) throws Exception {
    return Isolation.run(learner, false, own -> BaseModels.texts(own, names));
  }

  @Override
  public Parts export() throws Exception {
    byte[] objects = Isolation.run(learner, false, Serial::write);
    return new Parts(KIND, new int[] {labels}, new double[0], objects);
  }

  public static MulanModel restore(Parts parts) throws Exception {
    return new MulanModel((MultiLabelLearner) Serial.read(parts.objects()), parts.ints()[0]);
  }
}
