package lrml.core;

import java.io.IOException;
import java.util.ArrayList;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import lrml.core.Model.Parts;

/** Flattens models into one array of ints and one of doubles. Each array follows its length. */
public final class PartsWriter {
  private final IntStream.Builder ints = IntStream.builder();
  private final DoubleStream.Builder doubles = DoubleStream.builder();
  private final ArrayList<Object> objects = new ArrayList<>();

  public void numbers(int... values) {
    for (int value : values) {
      ints.add(value);
    }
  }

  public void array(int[] values) {
    numbers(values.length);
    numbers(values);
  }

  public void array(double[] values) {
    numbers(values.length);
    for (double value : values) {
      doubles.add(value);
    }
  }

  public void object(Object value) {
    objects.add(value);
  }

  public Parts finish(String kind) throws IOException {
    byte[] serialised = objects.isEmpty() ? new byte[0] : Serial.write(objects);
    return new Parts(kind, ints.build().toArray(), doubles.build().toArray(), serialised);
  }
}
