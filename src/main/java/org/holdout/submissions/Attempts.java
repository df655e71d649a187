package org.holdout.submissions;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.List;
import org.apache.commons.io.function.IOSupplier;
import org.holdout.protocol.Refusal;
import org.holdout.protocol.SubmissionView;

/** Makes a request that is sent twice count once, and starts over if a gold fix overtakes one. */
@ApplicationScoped
class Attempts {
  /** The data that an upload was read against, or its sender's team, has changed since. */
  static final class Overtaken extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  @Inject Submissions submissions;

  List<SubmissionView> once(Envelope envelope, IOSupplier<List<SubmissionView>> entering)
      throws IOException {
    while (true) {
      try {
        return entering.get();
      } catch (Overtaken e) {
        // Once more, against the data as it is now.
      } catch (Refusal refusal) {
        // The first may have taken the last run, or come just before the deadline.
        List<SubmissionView> first =
            envelope.key() == null
                ? List.of()
                : submissions.withKey(envelope.sender(), envelope.key());
        if (first.isEmpty()) {
          throw refusal;
        }
        return first;
      }
    }
  }
}
