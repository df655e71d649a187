package org.holdout.server;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.holdout.protocol.DataFolder;
import org.holdout.protocol.Refusal;
import org.holdout.protocol.Variables;

/**
 * The tokens that a site starts with. One server makes up its own. Nodes that share a database must
 * be given them, or each would revoke those of the last.
 */
record SiteTokens(String administrator, String worker) {
  static SiteTokens read(Variables variables) {
    variables.need("ADMIN_TOKEN", "DB_URL");
    variables.need("WORKER_TOKEN", "DB_URL");
    List<String> given =
        Stream.of("ADMIN_TOKEN", "WORKER_TOKEN", "METRICS_TOKEN")
            .map(variables::token)
            .filter(token -> !token.isEmpty())
            .toList();
    if (Set.copyOf(given).size() < given.size()) {
      throw Refusal.invalid(
          "HOLDOUT_ADMIN_TOKEN, HOLDOUT_WORKER_TOKEN and HOLDOUT_METRICS_TOKEN must differ.");
    }
    return new SiteTokens(variables.token("ADMIN_TOKEN"), variables.token("WORKER_TOKEN"));
  }

  /** Where the application and the commands look for them. */
  void writeTo(DataFolder data) throws IOException {
    if (!administrator.isEmpty()) {
      DataFolder.writeSecret(data.adminToken(), administrator);
      // So that every node prints the same link.
      DataFolder.writeSecret(data.setupKey(), DigestUtils.sha256Hex("setup " + administrator));
    }
    if (!worker.isEmpty()) {
      DataFolder.writeSecret(data.workerToken(), worker);
    }
  }
}
