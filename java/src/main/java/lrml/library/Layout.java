package lrml.library;

import java.util.ArrayList;
import java.util.Arrays;
import lrml.core.Table;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;

/** Where a library wants the label columns: Mulan after the features, MEKA before them. */
enum Layout {
  LABELS_LAST,
  LABELS_FIRST;

  Instances labelled(Table table, byte[][] bits) {
    return instances(table, bits.length, bits);
  }

  /** Test rows as each library's own evaluation passes them: labels missing, or all 0 in MEKA. */
  Instances unlabelled(Table table, int labels) {
    return instances(table, labels, this == LABELS_FIRST ? new byte[labels][table.rows()] : null);
  }

  private Instances instances(Table table, int labels, byte[][] bits) {
    int firstLabel = this == LABELS_FIRST ? 0 : table.width();
    ArrayList<Attribute> attributes = table.attributes();
    for (int label = 0; label < labels; label++) {
      attributes.add(firstLabel + label, Table.labelAttribute(label));
    }
    String relation = this == LABELS_FIRST ? "data: -C " + labels : "data";
    Instances instances = new Instances(relation, attributes, table.rows());
    for (int row = 0; row < table.rows(); row++) {
      double[] values = new double[attributes.size()];
      Arrays.fill(values, Double.NaN);
      table.copyRow(row, values, this == LABELS_FIRST ? labels : 0);
      for (int label = 0; bits != null && label < labels; label++) {
        values[firstLabel + label] = bits[label][row];
      }
      instances.add(new DenseInstance(1, values));
    }
    if (this == LABELS_FIRST) {
      // MEKA reads the class index as the number of labels.
      instances.setClassIndex(labels);
    }
    return instances;
  }
}
