package lrml.fast;

import java.util.ArrayList;
import java.util.Arrays;
import lrml.core.BinaryModel;
import lrml.core.Isolation;
import lrml.core.Names;
import lrml.core.PartsReader;
import lrml.core.PartsWriter;
import lrml.core.Problem;
import lrml.core.Table;
import weka.classifiers.Classifier;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;

/** Weka's own classifier, on the very instances that Mulan would hand it. */
record WekaModel(Classifier classifier, Instances header) implements BinaryModel {
  static final String KERNEL = "weka";

  static WekaModel train(Table table, byte[][] bits, Problem problem, Classifier classifier)
      throws Exception {
    int[] labels = problem.labelColumns();
    ArrayList<Attribute> attributes = table.attributes();
    for (int label : labels) {
      attributes.add(Table.labelAttribute(label));
    }
    int[] rows = problem.rows(bits);
    Instances instances = new Instances("data", attributes, rows.length);
    instances.setClassIndex(table.width() + Arrays.binarySearch(labels, problem.target()));
    // Weka reads a total weight as a number of rows, and Logistic refuses one below 1.
    double unit = Math.min(1, Arrays.stream(rows).mapToDouble(table::weight).average().orElse(1));
    for (int row : rows) {
      double[] values = new double[attributes.size()];
      table.copyRow(row, values, 0);
      for (int at = 0; at < labels.length; at++) {
        values[table.width() + at] = bits[labels[at]][row] & 1;
      }
      instances.add(new DenseInstance(table.weight(row) / unit, values));
    }
    classifier.buildClassifier(instances);
    return new WekaModel(classifier, new Instances(instances, 0));
  }

  @Override
  public Answer[] predict(double[][] inputs, int rows, int[] treeCounts) throws Exception {
    boolean mayChange = Isolation.mayChange(classifier);
    return new Answer[] {Isolation.run(classifier, mayChange, own -> answer(own, inputs, rows))};
  }

  private Answer answer(Classifier predictor, double[][] inputs, int rows) throws Exception {
    Answer answer = new Answer(rows, KERNEL);
    int classColumn = header.classIndex();
    for (int row = 0; row < rows; row++) {
      double[] values = new double[inputs.length + 1];
      values[classColumn] = Double.NaN;
      for (int input = 0; input < inputs.length; input++) {
        values[input < classColumn ? input : input + 1] = inputs[input][row];
      }
      Instance instance = new DenseInstance(1, values);
      instance.setDataset(header);
      double[] probabilities = predictor.distributionForInstance(instance);
      answer.set(row, probabilities[0], probabilities[1]);
    }
    return answer;
  }

  Names.Text text(Problem problem, Names names) throws Exception {
    String heading = names.heading(problem.target(), problem.rival());
    // Twins share a model, whose class is named after the first of them.
    Names own = problem.position() > 0 ? names : names.withEveryLabelAs(problem.target());
    return Isolation.run(classifier, false, trained -> own.of(heading, trained));
  }

  @Override
  public String format() {
    return KERNEL;
  }

  @Override
  public void write(PartsWriter out) {
    out.object(classifier);
    out.object(header);
  }

  static WekaModel read(PartsReader in) {
    return new WekaModel((Classifier) in.object(), (Instances) in.object());
  }
}
