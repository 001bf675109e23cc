package lrml.fast;

import java.util.List;
import java.util.function.BiFunction;
import lrml.core.BinaryModel.Trainer;
import lrml.core.Problem;
import lrml.core.Recipe;
import lrml.core.Table;

/** Training rows with their label bits, however those are held. */
public interface Examples {
  Table table();

  int labels();

  /** As {@link Problem#of}. */
  List<Problem> problems(Recipe recipe);

  /** Equal only for problems that one model can answer. */
  Object identity(Problem problem);

  /** Given a way to train on a table with one array of bits for each label. */
  Trainer trainer(BiFunction<Table, byte[][], Trainer> onColumns);
}
