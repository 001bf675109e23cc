package lrml.fast;

import java.io.IOException;
import java.util.ArrayList;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import lrml.core.Model.Parts;
import lrml.core.Serial;

/** Flattens models into one array of ints and one of doubles. Each array follows its length. */
final class PartsWriter {
  private final IntStream.Builder ints = IntStream.builder();
  private final DoubleStream.Builder doubles = DoubleStream.builder();
  private final ArrayList<Object> objects = new ArrayList<>();

  void numbers(int... values) {
    for (int value : values) {
      ints.add(value);
    }
  }

  void array(int[] values) {
    numbers(values.length);
    numbers(values);
  }

  void array(double[] values) {
    numbers(values.length);
    for (double value : values) {
      doubles.add(value);
    }
  }

  void object(Object value) {
    objects.add(value);
  }

  Parts finish(String kind) throws IOException {
    byte[] serialised = objects.isEmpty() ? new byte[0] : Serial.write(objects);
    return new Parts(kind, ints.build().toArray(), doubles.build().toArray(), serialised);
  }
}
