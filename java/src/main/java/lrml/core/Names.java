package lrml.core;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import weka.classifiers.Classifier;
import weka.core.Attribute;

/** The user's names for the attributes, which Weka knows only as x0, x1, ... and y0, y1, ... */
public record Names(String[] features, String[] labels) {
  private static final Pattern MADE_UP = Pattern.compile("(?<![A-Za-z_])([xy])(\\d+)");

  /** Weka's own text of a base model, and what that model predicts. */
  public record Text(String heading, String body) {}

  public Text ofLabel(int label, Classifier trained) throws Exception {
    return of(labels[label], trained);
  }

  public Text ofDuel(int label, int rival, Classifier trained) throws Exception {
    return of(heading(label, rival), trained);
  }

  public String heading(int label, int rival) {
    return rival == Problem.NONE ? labels[label] : labels[label] + " against " + labels[rival];
  }

  public Text ofSets(int[] members, Classifier trained) throws Exception {
    String names =
        Arrays.stream(members).mapToObj(at -> labels[at]).collect(Collectors.joining(", "));
    return of("sets of " + names, trained);
  }

  /** For a model that twins share: its one label attribute stands for this label. */
  public Names withEveryLabelAs(int label) {
    String[] same = new String[labels.length];
    Arrays.fill(same, labels[label]);
    return new Names(features, same);
  }

  /** A copy gets the names, so that Weka itself lays its tables out around them. */
  public Text of(String heading, Classifier trained) throws Exception {
    return new Text(heading, Serial.copy(trained, this::rename).toString());
  }

  private void rename(Object part) throws IOException {
    if (!(part instanceof Attribute attribute)) {
      return;
    }
    // Filters make names such as x3=red, in which the value is the user's own.
    String[] halves = attribute.name().split("=", 2);
    halves[0] =
        MADE_UP
            .matcher(halves[0])
            .replaceAll(
                found -> {
                  String[] names = found.group(1).equals("x") ? features : labels;
                  int at = Integer.parseInt(found.group(2));
                  return Matcher.quoteReplacement(at < names.length ? names[at] : found.group());
                });
    try {
      Field name = Attribute.class.getDeclaredField("m_Name");
      name.setAccessible(true);
      name.set(attribute, String.join("=", halves));
    } catch (ReflectiveOperationException absent) {
      throw new IOException(absent);
    }
  }
}
