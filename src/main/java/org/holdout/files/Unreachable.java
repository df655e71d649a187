package org.holdout.files;

import java.io.IOException;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** The bucket's server did not answer, or refused. */
public final class Unreachable extends IOException {
  private static final long serialVersionUID = 1L;

  Unreachable(RuntimeException cause) {
    super(
        "The S3 store failed: "
            + StringUtils.abbreviate(
                StringUtils.normalizeSpace(ExceptionUtils.getRootCauseMessage(cause)), 300),
        cause);
  }
}
