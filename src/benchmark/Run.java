import java.util.regex.Pattern;

/** One whole process, or one request, which has no figures but its time. */
record Run(double seconds, double cpuSeconds, double megabytes, String output) {
  private static final double TOLERANCE = 1e-9;

  static Run since(long nanos, String output) {
    return new Run((System.nanoTime() - nanos) / 1e9, Double.NaN, Double.NaN, output);
  }

  double score(String metric) {
    var value = Pattern.compile('"' + metric + "\": ?([-+.eE0-9]+)").matcher(output);
    return value.find() ? Double.parseDouble(value.group(1)) : Double.NaN;
  }

  Run requireScore(String program, String metric, double expected) {
    double found = score(metric);
    if (Math.abs(found - expected) <= TOLERANCE) {
      return this;
    }
    throw new IllegalStateException(
        "%s gave the %s %s, not %s.".formatted(program, metric, found, expected));
  }
}
