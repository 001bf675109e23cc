import mulan.data.MultiLabelInstances;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/** Prints what Mulan loads: the label names, the last feature's value names, then the rows. */
public final class PrintMulanData {
  public static void main(String[] files) throws Exception {
    MultiLabelInstances loaded = new MultiLabelInstances(files[0], files[1]);
    Instances data = loaded.getDataSet();
    for (int index : loaded.getLabelIndices()) {
      System.out.print(data.attribute(index).name() + "\t");
    }
    System.out.println();
    Attribute nominal = data.attribute(loaded.getFeatureIndices().length - 1);
    for (int value = 0; value < nominal.numValues(); value++) {
      System.out.print(nominal.value(value) + "\t");
    }
    System.out.println();
    for (Instance row : data) {
      for (double value : row.toDoubleArray()) {
        System.out.print(value + "\t");
      }
      System.out.println();
    }
  }
}
