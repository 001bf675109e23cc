package lrml.fast;

import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.function.BiFunction;
import lrml.core.BinaryModel.Trainer;
import lrml.core.Problem;
import lrml.core.Recipe;
import lrml.core.Table;

/** A bit, or {@link Problem#UNKNOWN}, for every label and row. */
public record DenseExamples(Table table, byte[][] bits, Twins twins) implements Examples {
  public DenseExamples(Table table, byte[][] bits) throws NoSuchAlgorithmException {
    this(table, bits, new Twins(bits));
  }

  @Override
  public int labels() {
    return bits.length;
  }

  @Override
  public List<Problem> problems(Recipe recipe) {
    return Problem.of(recipe, bits);
  }

  @Override
  public Object identity(Problem problem) {
    return twins.identity(problem);
  }

  @Override
  public Trainer trainer(BiFunction<Table, byte[][], Trainer> onColumns) {
    return onColumns.apply(table, bits);
  }
}
