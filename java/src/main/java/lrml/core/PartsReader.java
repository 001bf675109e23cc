package lrml.core;

import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import lrml.core.Model.Parts;

/** Reads what {@link PartsWriter} wrote. */
public final class PartsReader {
  private final IntBuffer ints;
  private final DoubleBuffer doubles;
  private final Iterator<?> objects;

  public PartsReader(Parts parts) throws Exception {
    ints = IntBuffer.wrap(parts.ints());
    doubles = DoubleBuffer.wrap(parts.doubles());
    objects =
        (parts.objects().length == 0 ? List.of() : (List<?>) Serial.read(parts.objects()))
            .iterator();
  }

  public int number() {
    return ints.get();
  }

  public int[] ints() {
    int[] values = new int[Objects.checkIndex(number(), ints.remaining() + 1)];
    ints.get(values);
    return values;
  }

  public double[] doubles() {
    double[] values = new double[Objects.checkIndex(number(), doubles.remaining() + 1)];
    doubles.get(values);
    return values;
  }

  public Object object() {
    return objects.next();
  }
}
