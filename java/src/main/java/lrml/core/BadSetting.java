package lrml.core;

/** The user asked for something that cannot run; the message is shown as it is. */
public final class BadSetting extends Exception {
  public BadSetting(String message) {
    super(message);
  }
}
