package org.holdout.formats;

/** The fingerprints of some texts, in their order. */
final class Fingerprints {
  private final Longs exact = new Longs();
  private final Longs loose = new Longs();

  void add(String text) {
    Fingerprint fingerprint = Fingerprint.of(text);
    exact.add(fingerprint.exact());
    loose.add(fingerprint.loose());
  }

  Longs of(Fingerprint.Kind kind) {
    return kind == Fingerprint.Kind.EXACT ? exact : loose;
  }
}
