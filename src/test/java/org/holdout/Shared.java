package org.holdout;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Real datasets and models, which their licences keep out of the repository. */
public final class Shared {
  private Shared() {}

  /** A path under the folder's {@code data}. The test is skipped if there is no such folder. */
  public static Path data(String relative) {
    Path root = Path.of(System.getenv().getOrDefault("HOLDOUT_SHARED", "../shared"));
    boolean present = Files.isDirectory(root);
    assertFalse(!present && System.getenv("HOLDOUT_SHARED") != null, root + " does not exist");
    assumeTrue(present, "Set HOLDOUT_SHARED to run the tests on real data");
    return root.toAbsolutePath().normalize().resolve("data").resolve(relative);
  }
}
