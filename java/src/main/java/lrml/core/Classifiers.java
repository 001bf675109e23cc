package lrml.core;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.regex.Pattern;
import weka.classifiers.Classifier;
import weka.core.OptionHandler;
import weka.core.Utils;

/** Makes classifiers from command lines, and refuses by name what Weka would not apply. */
public final class Classifiers {
  private static final String PACKAGE_HINT =
      "For a class from a Weka package, name the package's jars in LRML_EXTRA_JARS";

  /** How the two Wekas say that an option names a class which they lack. */
  private static final Pattern UNKNOWN_CLASS =
      Pattern.compile("(?i)(can't|unable to) find .*class");

  private Classifiers() {}

  public static Classifier fromCommandLine(String commandLine) throws BadSetting {
    String[] words = split(commandLine);
    Classifier classifier = instantiate(words[0]);
    String[] options = Arrays.copyOfRange(words, 1, words.length);
    try {
      if (classifier instanceof OptionHandler handler) {
        handler.setOptions(options);
      }
    } catch (Exception refused) {
      String reason = String.valueOf(refused.getMessage()).strip();
      boolean namesUnknownClass =
          refused instanceof ClassNotFoundException || UNKNOWN_CLASS.matcher(reason).find();
      String hint = namesUnknownClass ? ". " + PACKAGE_HINT : "";
      throw new BadSetting("'" + commandLine + "' has a bad option: " + reason + hint);
    }
    // Weka blanks each option that it has used.
    String unused = String.join(" ", options).strip().replaceAll(" +", " ");
    if (!unused.isEmpty() && !unused.equals("--")) {
      throw new BadSetting(words[0] + " has no option " + unused);
    }
    return classifier;
  }

  public static String[] split(String commandLine) throws BadSetting {
    try {
      return Utils.splitOptions(commandLine);
    } catch (Exception malformed) {
      throw new BadSetting("'" + commandLine + "' cannot be read: " + malformed.getMessage());
    }
  }

  private static Classifier instantiate(String name) throws BadSetting {
    try {
      Class<?> type = Class.forName(name, false, Classifiers.class.getClassLoader());
      if (!Classifier.class.isAssignableFrom(type)) {
        throw new BadSetting(name + " is not a classifier");
      }
      return (Classifier) type.getConstructor().newInstance();
    } catch (ClassNotFoundException unknown) {
      throw new BadSetting(
          "unknown classifier '"
              + name
              + "': give a full class name such as weka.classifiers.trees.J48. "
              + PACKAGE_HINT);
    } catch (ReflectiveOperationException failed) {
      if (failed.getCause() instanceof LinkageError missingJar) {
        throw missingJar;
      }
      throw new BadSetting(name + " cannot be created");
    }
  }

  /** Reads a protected field. A subclass would do too, but would end up in users' model files. */
  public static Object protectedField(Object owner, String className, String name)
      throws ReflectiveOperationException {
    Field field = Class.forName(className).getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }
}
