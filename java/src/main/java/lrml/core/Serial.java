package lrml.core;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;

/** Java serialisation that reads back only the classes that models are made of. */
public final class Serial {
  private static final ObjectInputFilter ALLOWED =
      ObjectInputFilter.Config.createFilter(
          String.join(
              ";",
              // These two open a file that the stream names.
              "!weka.classifiers.misc.SerializedClassifier",
              "!weka.classifiers.misc.InputMappedClassifier",
              "!weka.classifiers.scripting.**",
              "!weka.core.Debug*",
              "!weka.core.Jython*",
              "weka.attributeSelection.*",
              "weka.classifiers.**",
              "weka.core.*",
              "weka.core.matrix.*",
              "weka.core.neighboursearch.**",
              "weka.core.stemmers.NullStemmer;weka.core.tokenizers.*",
              "weka.core.stopwords.AbstractStopwords;weka.core.stopwords.Null",
              "weka.estimators.*",
              "weka.experiment.Stats",
              "weka.filters.**",
              "mulan.classifier.**",
              "mulan.data.*",
              "mulan.transformations.*",
              "meka.classifiers.**",
              "meka.core.*",
              "meka.filters.**",
              "mst.*",
              "no.uib.cipr.matrix.*",
              "lrml.library.UnaryClassGuard",
              "java.lang.Boolean;java.lang.Double;java.lang.Enum;java.lang.Integer;java.lang.Long",
              "java.lang.Number;java.lang.Object;java.lang.String;java.lang.StringBuffer",
              "java.util.ArrayList;java.util.BitSet;java.util.HashMap;java.util.HashSet",
              "java.util.Hashtable;java.util.LinkedHashMap;java.util.LinkedHashSet",
              "java.util.LinkedList;java.util.Map$Entry;java.util.Properties;java.util.Random",
              "java.util.Stack;java.util.TreeMap;java.util.TreeSet;java.util.Vector",
              "java.util.concurrent.ConcurrentHashMap*;java.util.concurrent.locks.*",
              "java.util.concurrent.atomic.AtomicInteger",
              "!*"));

  public interface Change {
    void apply(Object part) throws IOException;
  }

  private Serial() {}

  /**
   * Leaves out paths, such as CostSensitiveClassifier's folder. Only training uses them, and a
   * model file may not name a file for Weka to open.
   */
  public static byte[] write(Object object) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new WithoutPaths(bytes)) {
      out.writeObject(object);
    }
    return bytes.toByteArray();
  }

  /** A deep copy of an object of this process, which therefore needs no allow-list. */
  public static <T> T copy(T object) throws IOException, ClassNotFoundException {
    return copy(object, part -> {});
  }

  /** A deep copy, each part of which has passed through {@code change}. */
  @SuppressWarnings("unchecked")
  public static <T> T copy(T object, Change change) throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    }
    try (ObjectInputStream in = new Changing(bytes.toByteArray(), change)) {
      return (T) in.readObject();
    }
  }

  public static Object read(byte[] bytes) throws IOException, ClassNotFoundException, BadSetting {
    StringBuilder refused = new StringBuilder();
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      in.setObjectInputFilter(
          info -> {
            ObjectInputFilter.Status status = ALLOWED.checkInput(info);
            if (status == ObjectInputFilter.Status.REJECTED && refused.isEmpty()) {
              refused.append(info.serialClass().getName());
            }
            return status;
          });
      return in.readObject();
    } catch (IOException failed) {
      if (refused.isEmpty()) {
        throw failed;
      }
      throw new BadSetting("the Java class " + refused + " is not allowed in a model file");
    }
  }

  private static final class Changing extends ObjectInputStream {
    private final Change change;

    Changing(byte[] bytes, Change change) throws IOException {
      super(new ByteArrayInputStream(bytes));
      this.change = change;
      enableResolveObject(true);
    }

    @Override
    protected Object resolveObject(Object part) throws IOException {
      change.apply(part);
      return part;
    }
  }

  private static final class WithoutPaths extends ObjectOutputStream {
    WithoutPaths(OutputStream out) throws IOException {
      super(out);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object object) {
      return object instanceof File ? null : object;
    }
  }
}
