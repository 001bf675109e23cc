package lrml.fast;

import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import lrml.core.Model.Parts;
import lrml.core.Serial;

/** Reads what {@link PartsWriter} wrote. */
final class PartsReader {
  /** Model files name a format by its place here: only append. */
  static final List<String> FORMATS =
      List.of(WekaModel.KERNEL, Forest.KERNEL, LinearModel.KERNEL, Forest.FRACTIONAL);

  private final IntBuffer ints;
  private final DoubleBuffer doubles;
  private final Iterator<?> objects;

  PartsReader(Parts parts) throws Exception {
    ints = IntBuffer.wrap(parts.ints());
    doubles = DoubleBuffer.wrap(parts.doubles());
    objects =
        (parts.objects().length == 0 ? List.of() : (List<?>) Serial.read(parts.objects()))
            .iterator();
  }

  int number() {
    return ints.get();
  }

  int[] ints() {
    int[] values = new int[Objects.checkIndex(number(), ints.remaining() + 1)];
    ints.get(values);
    return values;
  }

  double[] doubles() {
    double[] values = new double[Objects.checkIndex(number(), doubles.remaining() + 1)];
    doubles.get(values);
    return values;
  }

  Object object() {
    return objects.next();
  }

  BinaryModel model(int format) {
    return switch (FORMATS.get(format)) {
      case Forest.KERNEL -> Forest.read(this, true);
      case Forest.FRACTIONAL -> Forest.read(this, false);
      case LinearModel.KERNEL -> LinearModel.read(this);
      default -> WekaModel.read(this);
    };
  }
}
