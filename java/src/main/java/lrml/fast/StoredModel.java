package lrml.fast;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import lrml.core.BinaryModel;
import lrml.core.BinaryModel.Answer;
import lrml.core.BinaryModel.Trainer;
import lrml.core.Model;
import lrml.core.Names;
import lrml.core.PartsReader;
import lrml.core.PartsWriter;
import lrml.core.Prediction;
import lrml.core.Problem;
import lrml.core.Recipe;
import lrml.core.Table;
import lrml.fast.forest.Forest;
import lrml.fast.logistic.LinearModel;

/** The binary models of one learner, kept for later predictions. */
public final class StoredModel implements Model {
  /** Model files name a format by its place here: only append. */
  private static final List<String> FORMATS =
      List.of(WekaModel.KERNEL, Forest.KERNEL, LinearModel.KERNEL, Forest.FRACTIONAL);

  private static final Comparator<Problem> IN_TRAINING_ORDER =
      Comparator.comparing((Problem problem) -> problem.rival() != Problem.NONE)
          .thenComparingInt(Problem::position)
          .thenComparingInt(Problem::target)
          .thenComparingInt(Problem::rival);

  /** A model and the identical problems that it answers. */
  private record Member(BinaryModel model, List<Problem> problems) {}

  private final String learner;
  private final int labels;
  private final int[] treeCount;
  private final int[] chain;
  private final List<Member> members = new ArrayList<>();

  /** Predictions run side by side, but none may have a row inside a Weka object being exported. */
  private final ReadWriteLock turns = new ReentrantReadWriteLock();

  private StoredModel(String learner, int labels, int trees, int[] chain) {
    this.learner = learner;
    this.labels = labels;
    this.treeCount = new int[] {trees};
    this.chain = chain;
  }

  public static StoredModel fit(Examples train, Recipe recipe, int threads) throws Exception {
    Map<Object, List<Problem>> distinct = new LinkedHashMap<>();
    for (Problem problem : train.problems(recipe)) {
      distinct.computeIfAbsent(train.identity(problem), key -> new ArrayList<>()).add(problem);
    }
    Trainer trainer = new Trainers(train).trainer(recipe);
    StoredModel stored =
        new StoredModel(recipe.learner(), train.labels(), recipe.trees(), recipe.chain());
    Workers.inOrder(
        new ArrayList<>(distinct.values()),
        threads,
        problems -> trainer.train(problems.get(0), recipe.trees()),
        (problems, model) -> stored.members.add(new Member(model, problems)));
    return stored;
  }

  @Override
  public Prediction predict(Table test) throws Exception {
    turns.readLock().lockInterruptibly();
    try {
      return tally(test);
    } finally {
      turns.readLock().unlock();
    }
  }

  private Prediction tally(Table test) throws Exception {
    Tally tally = new Tally(learner, labels, test);
    for (Member member : members) {
      double[][] inputs = tally.inputs(member.problems().get(0));
      Answer answer = member.model().predict(inputs, test.rows(), treeCount)[0];
      for (Problem problem : member.problems()) {
        tally.add(problem, answer);
      }
    }
    return tally.result();
  }

  @Override
  public List<Names.Text> texts(Names names) throws Exception {
    Map<Problem, Names.Text> texts = new TreeMap<>(IN_TRAINING_ORDER);
    for (Member member : members) {
      if (member.model() instanceof WekaModel model) {
        for (Problem problem : member.problems()) {
          texts.put(problem, model.text(problem, names));
        }
      }
    }
    return List.copyOf(texts.values());
  }

  @Override
  public Parts export() throws Exception {
    PartsWriter out = new PartsWriter();
    out.numbers(labels, treeCount[0], members.size());
    out.array(chain);
    for (Member member : members) {
      out.numbers(FORMATS.indexOf(member.model().format()), member.problems().size());
      for (Problem problem : member.problems()) {
        out.numbers(problem.target(), problem.rival(), problem.position());
      }
      member.model().write(out);
    }
    turns.writeLock().lockInterruptibly();
    try {
      return out.finish(learner);
    } finally {
      turns.writeLock().unlock();
    }
  }

  public static StoredModel restore(Parts parts) throws Exception {
    PartsReader in = new PartsReader(parts);
    int labels = in.number();
    int trees = in.number();
    int members = in.number();
    StoredModel stored = new StoredModel(parts.kind(), labels, trees, in.ints());
    while (stored.members.size() < members) {
      int format = in.number();
      List<Problem> problems = new ArrayList<>();
      for (int left = in.number(); left > 0; left--) {
        problems.add(new Problem(in.number(), in.number(), stored.chain, in.number()));
      }
      stored.members.add(new Member(read(in, format), problems));
    }
    return stored;
  }

  private static BinaryModel read(PartsReader in, int format) {
    return switch (FORMATS.get(format)) {
      case Forest.KERNEL -> Forest.read(in, true);
      case Forest.FRACTIONAL -> Forest.read(in, false);
      case LinearModel.KERNEL -> LinearModel.read(in);
      default -> WekaModel.read(in);
    };
  }
}
