package org.holdout.protocol;

/**
 * The sizes past which input is refused. Each is a setting.
 *
 * @param fileBytes of a prediction or dataset file, unpacked
 * @param modelBytes of a model, unpacked
 * @param teamBytes of all the distinct files that one team has sent
 */
public record Limits(
    long fileBytes,
    int rows,
    int fieldBytes,
    int classes,
    long modelBytes,
    int archiveEntries,
    int runSeconds,
    long runMemoryBytes,
    long teamBytes) {

  public static final long MB = 1L << 20;

  public static Limits fromEnvironment() {
    return read(Variables.ofProcess());
  }

  public static Limits read(Variables variables) {
    int any = Integer.MAX_VALUE;
    return new Limits(
        variables.number("LIMIT_FILE_MB", 500, 1, any) * MB,
        variables.number("LIMIT_ROWS", 5_000_000, 1, 500_000_000),
        (int) (variables.number("LIMIT_FIELD_MB", 1, 1, 1024) * MB),
        variables.number("LIMIT_CLASSES", 1_000, 1, Short.MAX_VALUE),
        variables.number("LIMIT_MODEL_MB", 4_096, 1, any) * MB,
        variables.number("LIMIT_ARCHIVE_ENTRIES", 1_000, 1, any),
        variables.number("LIMIT_RUN_SECONDS", 15 * 60, 1, any),
        variables.number("LIMIT_RUN_MEMORY_MB", 8_192, 1, any) * MB,
        variables.number("LIMIT_TEAM_MB", 20_480, 1, any) * MB);
  }

  /** The most that one upload may be, with room for the form around it. */
  public long requestBytes() {
    return Math.max(fileBytes, modelBytes) + MB;
  }
}
